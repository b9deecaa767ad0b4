// Shares are summed in ticks, so that rounding happens once.

#include "reader/native/Totals.h"
#include "reader/Caveat.h"
#include "reader/native/Rows.h"

using namespace tasktrail;
using namespace tasktrail::native;
using format::HistogramBuckets;

namespace {

struct Sum {
  uint64_t Spawned = 0, Started = 0, Profiled = 0;
  uint64_t Run = 0, Compile = 0, Max = 0, Dropped = 0;
  uint64_t Histogram[HistogramBuckets] = {};

  /// Takes a StageRow or a Format1Totals. Returns false if it makes no sense.
  template <class Share> bool add(const Share &Added) {
    if (Added.LatestBucket > HistogramBuckets)
      return false;
    Spawned += Added.Spawned;
    Started += Added.Started;
    Profiled += Added.Profiled;
    Run += Added.RunTicks;
    Compile += Added.CompileTicks;
    Max = std::max(Max, Added.MaxTicks);
    Dropped += Added.Dropped;
    if (Added.LatestBucket)
      ++Histogram[Added.LatestBucket - 1];
    return true;
  }

  template <class Counts> void addBuckets(unsigned First, const Counts &Added) {
    for (uint64_t Count : Added)
      if (First < HistogramBuckets)
        Histogram[First++] += Count;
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

std::map<uint32_t, Sum> sumShares(ChunkFile &File) {
  using namespace format;
  std::map<uint32_t, Sum> Sums;
  forEachRow<StageRow>(File, [&](const StageRow &Row, uint32_t) {
    return Row.Stage < MaxStages && Sums[Row.Stage].add(Row);
  });
  forEachRow<HistogramRow>(File, [&](const HistogramRow &Row, uint32_t) {
    if (auto Found = Sums.find(Row.Stage); Found != Sums.end())
      Found->second.addBuckets(Row.FirstBucket, Row.Slices);
    return true;
  });
  File.forEach(ChunkKind::Totals, [&](const Chunk &, std::string_view Bytes) {
    Format1Totals Share;
    if (Bytes.size() != sizeof(Share))
      return Bytes.empty();
    std::memcpy(&Share, Bytes.data(), sizeof(Share));
    if (Share.Stage >= MaxStages || !Sums[Share.Stage].add(Share))
      return false;
    Sums[Share.Stage].addBuckets(0, Share.Histogram);
    return true;
  });
  return Sums;
}

} // namespace

void native::deliverTotals(ChunkFile &File, Catalog &Names, Sink &Into,
                           uint64_t LoggedTasks) {
  std::map<uint32_t, Sum> Sums = sumShares(File);
  uint64_t Dropped = 0, Spawned = 0;
  for (const auto &[Number, Ticks] : Sums) {
    Dropped += Ticks.Dropped;
    Spawned += Ticks.Spawned;
  }
  if (Spawned > LoggedTasks && countsTasks(*Names.Proc))
    Into.channel<Caveat>()(tasksOnlyCounted(*Names.Proc));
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
