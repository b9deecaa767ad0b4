// The listing of how the registries of two runs differ.

#ifndef TASKTRAIL_ANALYSIS_DIFF_H
#define TASKTRAIL_ANALYSIS_DIFF_H

#include "analysis/Listing.h"
#include <map>

namespace tasktrail {

/// Gathers the keys that are active at the end of a log, in any process.
class ActiveKeys final : public Parser {
public:
  /// The registry, the key, and its hash if it was cut.
  using Key =
      std::tuple<std::string_view, std::optional<std::string_view>, uint64_t>;

  std::string name() const override { return "keys"; }
  void start(ParserContext &Context) override;
  std::vector<Output> finish() override { return {}; }

  /// With one registration for each place.
  std::map<Key, std::vector<records::Registration>> Keys;
};

/// Old must outlive the listing, which reads the new log.
std::unique_ptr<ListingBase> listChanges(ListingOptions Options,
                                         const ActiveKeys &Old, bool Moves);

} // namespace tasktrail

#endif
