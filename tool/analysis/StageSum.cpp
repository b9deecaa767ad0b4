// Each process has its own clock rate, so the histograms of two processes have
// different bucket bounds. All buckets are kept, sorted by their lower bound.

#include "analysis/StageSum.h"
#include <algorithm>
#include <cmath>

using namespace tasktrail;

void StageSum::add(const records::StageTotals &Part) {
  In = Part.In;
  Spawned += Part.Spawned;
  Started += Part.Started;
  Profiled += Part.Profiled;
  RunNs += Part.RunNs;
  CompileNs += Part.CompileNs;
  MaxNs = std::max(MaxNs, Part.MaxNs);
  if (std::optional<int> Rank = Part.Proc->Rank)
    RunNsByRank[*Rank] += Part.RunNs;
  std::vector<Bucket> Merged;
  std::merge(
      Histogram.begin(), Histogram.end(), Part.Histogram.begin(),
      Part.Histogram.end(), std::back_inserter(Merged),
      [](const Bucket &A, const Bucket &B) { return A.LowNs < B.LowNs; });
  Histogram = std::move(Merged);
}

std::optional<uint64_t> StageSum::percentile(double Fraction) const {
  double Slices = 0;
  for (const Bucket &Each : Histogram)
    Slices += double(Each.Slices);
  double Position = std::max(1.0, std::ceil(Slices * Fraction));
  if (Position == Slices)
    return MaxNs;
  for (const Bucket &Each : Histogram) {
    Position -= double(Each.Slices);
    if (Position <= 0)
      return std::min(Each.LowNs + (Each.HighNs - Each.LowNs) / 2, MaxNs);
  }
  return std::nullopt;
}
