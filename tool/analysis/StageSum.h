// A stage's totals over several processes.

#ifndef TASKTRAIL_ANALYSIS_STAGESUM_H
#define TASKTRAIL_ANALYSIS_STAGESUM_H

#include "tasktrail/records.h"
#include <map>

namespace tasktrail {

constexpr std::string_view Unattributed = "(unattributed)";

inline std::string_view stageName(const records::Stage *In) {
  return In ? In->Name : Unattributed;
}

struct StageSum : records::StageTotals {
  void add(const records::StageTotals &Part);
  /// Of slices' run times, to within an eighth or so. Unset with no slices.
  std::optional<uint64_t> percentile(double Fraction) const;

  std::map<int, uint64_t> RunNsByRank;
};

} // namespace tasktrail

#endif
