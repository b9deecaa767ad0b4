// How unevenly the ranks of a run shared some work.

#ifndef TASKTRAIL_ANALYSIS_SKEW_H
#define TASKTRAIL_ANALYSIS_SKEW_H

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace tasktrail {

/// All is unset unless there are several ranks.
struct RankSkew {
  /// The slowest rank's time over the mean of all ranks.
  std::optional<double> Skew;
  std::optional<int> SlowestRank;
  std::optional<uint64_t> MinRankNs, MaxRankNs;
};

/// A rank that is not in NsByRank took no time. Processes that have no rank,
/// such as a launcher, are no part of the comparison.
RankSkew compareRanks(const std::set<int> &Ranks,
                      const std::map<int, uint64_t> &NsByRank);

} // namespace tasktrail

#endif
