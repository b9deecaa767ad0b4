// Each group's times in two runs, and whether they grew by more than noise.

#ifndef TASKTRAIL_ANALYSIS_COMPARE_H
#define TASKTRAIL_ANALYSIS_COMPARE_H

#include "analysis/JobGroups.h"

namespace tasktrail {

/// As a parser, it reads the old run.
class Baseline final : public Analysis {
public:
  std::string name() const override { return "compare"; }
  void start(ParserContext &Context) override {
    Context.on<records::Job>(
        [this](const records::Job &Given) { Groups.add(Given); });
  }
  std::vector<Output> finish() override { return {}; }

  JobGroups Groups{JobKey::Group};
  /// The growth that is allowed, as a fraction.
  double Limit = 0.1;
  /// What the listing found.
  uint64_t Shared = 0, Regressed = 0;
  /// The groups whose runs differ in how many jobs did not do all their work.
  uint64_t CutShort = 0;
};

/// Reads the new run.
std::unique_ptr<ListingBase> listComparison(ListingOptions Options,
                                            Baseline &Old);

} // namespace tasktrail

#endif
