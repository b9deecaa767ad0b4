// Rows are made at their first use, so a thread costs the log only the stages,
// durations and depths that it has met.

#include "core/LaneRows.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/SharedTotals.h"
#include "core/Stages.h"

namespace tasktrail::rt {

using namespace format;

/// Of all lanes.
static std::atomic<uint32_t> JobRowCount, CoroutineRowCount;

static void forgetRows() { JobRowCount = CoroutineRowCount = 0; }
TASKTRAIL_LISTEN(LogDropped, forgetRows);

void LaneRows::openShare(uint32_t Stage) {
  TASKTRAIL_ASSERT(Stage < stageCount());
  if (!Process.Logging) {
    for (uint64_t *&Group : UnreadSlices.Groups)
      Group = UnreadBuckets;
    Shares[Stage] = {&UnreadTotals, &UnreadSlices};
    return;
  }
  if (!Rows.isFull()) {
    Lock Guard;
    auto *Slices = create<Histogram>();
    if (StageRow *Totals = Slices ? addStageRow(Rows, Stage) : nullptr) {
      Slices->groupOf(0) = UnreadBuckets;
      Shares[Stage] = {Totals, Slices};
      return;
    }
  }
  useStandIn(Stage);
}

void LaneRows::openHistogramGroup(uint32_t Stage) {
  const Share &Open = Shares[Stage];
  unsigned Latest = Open.Totals->LatestBucket;
  if (!Latest)
    return;
  uint64_t *Group =
      Open.Totals == &StandIn ? nullptr : addHistogramRow(Rows, *Open.Totals);
  // A row that is given up still has its LatestBucket, which the reader counts.
  if (Group)
    Open.Slices->groupOf(Latest) = Group;
  else
    useStandIn(Stage);
}

void LaneRows::useStandIn(uint32_t Stage) {
  settle();
  StandIn = {};
  StandIn.Stage = Stage;
  StandInSlices.groupOf(0) = UnreadBuckets;
  Shares[Stage] = {&StandIn, &StandInSlices};
  HasStandIn = true;
}

void LaneRows::settleStandIn() {
  HasStandIn = false;
  Shares[StandIn.Stage] = {};
  addToSharedTotals(StandIn);
}

ScopeRow *LaneRows::addScopeRow() {
  if (!Process.Logging)
    return &UnreadScope;
  if (!ShownThread && !(ShownThread = Rows.add(Thread)))
    return &UnreadScope;
  if (ScopeRows++ < MaxScopeRows)
    if (ScopeRow *Row = Rows.add(ScopeRow()))
      return Row;
  ShownThread->Overflowed = 1;
  return &UnreadScope;
}

/// Adds a row, unless all lanes together have Most already, or would fill more
/// than one part in Parts of the log.
template <class Row>
[[gnu::cold]] static Row *addBounded(Table &To, std::atomic<uint32_t> &Count,
                                     uint64_t Most, unsigned Parts, Loss Full) {
  Row *Added = nullptr;
  if (Count.load(std::memory_order_relaxed) <
      std::min<uint64_t>(Process.Given.MaxSize / Parts / sizeof(Row), Most)) {
    ++Count;
    Added = To.add(Row());
  }
  if (!Added)
    countLoss(Full);
  return Added;
}

JobRow *LaneRows::findFreeJobRow() {
  return JobRows.findFree([this] {
    return addBounded<JobRow>(Rows, JobRowCount, 32768, 16, Loss::JobTableFull);
  });
}

CoroutineRow *LaneRows::findFreeCoroutineRow() {
  return CoroutineRows.findFree([this] {
    return addBounded<CoroutineRow>(Rows, CoroutineRowCount, 262144, 8,
                                    Loss::CoroutineTableFull);
  });
}

void LaneRows::handOver(uint32_t ThreadId, uint64_t Serial) {
  Thread.System = ThreadId;
  Thread.Number = Serial;
  if (!ShownThread)
    return;
  ShownThread->System = ThreadId;
  ShownThread->Number = Serial;
}

void LaneRows::restart(uint32_t Lane) {
  Rows = Table(Lane);
  HasStandIn = false;
  ShownThread = nullptr;
  ScopeRows = 0;
  JobRows.forget();
  CoroutineRows.forget();
  for (uint32_t Stage = 0, End = stageCount(); Stage != End; ++Stage)
    if (Shares[Stage].Totals)
      Shares[Stage] = {};
}

void LaneRows::seal() {
  if (JobRows.allFree() && CoroutineRows.allFree())
    Rows.seal();
}

} // namespace tasktrail::rt
