// The one formula for skew, so that commands and the report agree.

#include "analysis/Skew.h"
#include <algorithm>

using namespace tasktrail;

RankSkew tasktrail::compareRanks(const std::set<int> &Ranks,
                                 const std::map<int, uint64_t> &NsByRank) {
  RankSkew Result;
  if (Ranks.size() < 2)
    return Result;
  uint64_t Total = 0, Min = UINT64_MAX, Max = 0;
  for (int Rank : Ranks) {
    auto Found = NsByRank.find(Rank);
    uint64_t Ns = Found == NsByRank.end() ? 0 : Found->second;
    if (Ns > Max)
      Result.SlowestRank = Rank;
    Total += Ns;
    Min = std::min(Min, Ns);
    Max = std::max(Max, Ns);
  }
  Result.MinRankNs = Min;
  Result.MaxRankNs = Max;
  if (Total)
    Result.Skew = double(Max) * double(Ranks.size()) / double(Total);
  return Result;
}
