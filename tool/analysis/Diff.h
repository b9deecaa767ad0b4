// The listing of how the registries of two runs differ.

#ifndef TASKTRAIL_ANALYSIS_DIFF_H
#define TASKTRAIL_ANALYSIS_DIFF_H

#include "analysis/Listing.h"
#include "support/Spill.h"

namespace tasktrail {

/// Gathers the keys that are active at the end of a log, in any process. It
/// reads the old log by itself, and then the new one for listChanges.
class ActiveKeys final : public Analysis {
public:
  std::string name() const override { return "keys"; }
  void start(ParserContext &Context) override;
  std::vector<Output> finish() override { return {}; }

  /// The adds of both logs, by registry and key.
  RecordSorter Adds{2 * SpillBudget};

private:
  unsigned Logs = 0;
};

/// Keys, and the driver that read the old log, must outlive the listing.
std::unique_ptr<ListingBase> listChanges(ListingOptions Options,
                                         ActiveKeys &Keys, bool Moves);

} // namespace tasktrail

#endif
