// Shares are summed in ticks, so that rounding happens once.

#include "reader/native/Totals.h"
#include <cstring>

using namespace tasktrail;
using namespace tasktrail::native;
using format::HistogramBuckets;

namespace {

struct Sum {
  uint64_t Spawned = 0, Started = 0, Profiled = 0;
  uint64_t Run = 0, Compile = 0, Max = 0;
  uint64_t Histogram[HistogramBuckets] = {};

  void add(const format::StageTotals &Share) {
    Spawned += Share.Spawned;
    Started += Share.Started;
    Profiled += Share.Profiled;
    Run += Share.RunTicks;
    Compile += Share.CompileTicks;
    Max = std::max(Max, Share.MaxTicks);
    for (unsigned Bucket = 0; Bucket != HistogramBuckets; ++Bucket)
      Histogram[Bucket] += Share.Histogram[Bucket];
    if (Share.LatestBucket)
      ++Histogram[Share.LatestBucket - 1];
  }
};

records::StageTotals inNanoseconds(const Sum &Ticks, const ChunkFile &File) {
  records::StageTotals Given;
  Given.Spawned = Ticks.Spawned;
  Given.Started = Ticks.Started;
  Given.Profiled = Ticks.Profiled;
  Given.RunNs = File.nanoseconds(Ticks.Run);
  Given.CompileNs = File.nanoseconds(Ticks.Compile);
  Given.MaxNs = File.nanoseconds(Ticks.Max);
  for (unsigned Bucket = 0; Bucket != HistogramBuckets; ++Bucket)
    if (Ticks.Histogram[Bucket])
      Given.Histogram.push_back(
          {File.nanoseconds(format::histogramFloor(Bucket)),
           File.nanoseconds(format::histogramFloor(Bucket + 1)),
           Ticks.Histogram[Bucket]});
  return Given;
}

} // namespace

void native::deliverTotals(ChunkFile &File, Catalog &Names, Sink &Into) {
  std::map<uint32_t, Sum> Sums;
  uint64_t Dropped = 0;
  File.forEach(format::ChunkKind::Totals,
               [&](const Chunk &, std::string_view Bytes) {
                 format::StageTotals Share;
                 if (Bytes.size() != sizeof(Share))
                   return Bytes.empty();
                 std::memcpy(&Share, Bytes.data(), sizeof(Share));
                 if (Share.Stage >= format::MaxStages ||
                     Share.LatestBucket > HistogramBuckets)
                   return false;
                 Sums[Share.Stage].add(Share);
                 Dropped += Share.Dropped;
                 return true;
               });
  if (Dropped)
    File.problem("dropped_records", "records found no room in the log",
                 Dropped);

  for (const auto &[Number, Ticks] : Sums) {
    records::StageTotals Given = inNanoseconds(Ticks, File);
    Given.Proc = Names.Proc;
    Given.In = Names.stage(Number);
    // Null would pass it off as the work of no task.
    if (Number && !Given.In)
      Given.In = &Into.make<records::Stage>(records::Stage{"(name lost)"});
    Into.channel<records::StageTotals>()(Given);
  }
}
