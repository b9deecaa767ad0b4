// Rows are made at their first use, so a thread costs the log only the stages,
// durations and depths that it has met.

#include "core/LaneRows.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/Stages.h"

namespace tasktrail::rt {

using namespace format;

/// Of all lanes.
static std::atomic<uint32_t> JobRowCount;

static void forgetParentJobRows() { JobRowCount = 0; }
TASKTRAIL_LISTEN(Forked, forgetParentJobRows);

void LaneRows::openShare(uint32_t Stage) {
  TASKTRAIL_ASSERT(Stage < stageCount());
  for (uint64_t *&Group : UnreadSlices.Groups)
    Group = UnreadBuckets;
  Share &Opened = Shares[Stage];
  Opened = {&UnreadTotals, &UnreadSlices};
  if (!Process.Logging)
    return;
  Lock Guard;
  auto *Slices = create<Histogram>();
  StageRow Initial = {};
  Initial.Stage = Stage;
  StageRow *Totals = Slices && (!Stage || logStage(stageByNumber(Stage)))
                         ? Rows.add(Initial)
                         : nullptr;
  if (!Totals)
    return countLoss(Loss::TotalsLost);
  Slices->groupOf(0) = UnreadBuckets;
  Opened = {Totals, Slices};
}

void LaneRows::openHistogramGroup(uint32_t Stage) {
  unsigned Latest = Shares[Stage].Totals->LatestBucket;
  if (!Latest)
    return;
  HistogramRow Initial = {};
  Initial.Stage = Stage;
  Initial.FirstBucket = Latest - 1 - Histogram::placeOf(Latest);
  HistogramRow *Row = Rows.add(Initial);
  if (!Row)
    countLoss(Loss::TotalsLost);
  Shares[Stage].Slices->groupOf(Latest) = Row ? Row->Slices : UnreadBuckets;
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

static bool isFree(const JobRow *Row) {
  return !__atomic_load_n(&Row->Job, __ATOMIC_ACQUIRE);
}

JobRow *LaneRows::addJobRow() {
  uint64_t Limit =
      std::min<uint64_t>(Process.Given.MaxSize / 16 / sizeof(JobRow), 32768);
  JobRow *Row = nullptr;
  if (JobRowCount.load(std::memory_order_relaxed) < Limit) {
    ++JobRowCount;
    Row = Rows.add(JobRow());
  }
  if (!Row || !JobRows.extend(sizeof(void *))) {
    countLoss(Loss::JobTableFull);
    return nullptr;
  }
  return jobRow(LatestJobRow = jobRowCount() - 1) = Row;
}

/// The latest row is usually free again. A short search otherwise keeps the
/// table nearly full without making a job's start slow.
JobRow *LaneRows::findFreeJobRow() {
  constexpr size_t LongestSearch = 32;
  for (size_t Tries = std::min(jobRowCount(), LongestSearch); Tries; --Tries) {
    if (isFree(jobRow(LatestJobRow)))
      return jobRow(LatestJobRow);
    if (++LatestJobRow == jobRowCount())
      LatestJobRow = 0;
  }
  size_t Searched = LatestJobRow;
  JobRow *Row = addJobRow();
  // The next search goes on from there, and not from the table's end.
  if (jobRowCount() > LongestSearch)
    LatestJobRow = Searched;
  return Row;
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
  ShownThread = nullptr;
  ScopeRows = 0;
  JobRows.Size = LatestJobRow = 0;
  for (uint32_t Stage = 0, End = stageCount(); Stage != End; ++Stage)
    if (Shares[Stage].Totals)
      Shares[Stage] = {};
}

void LaneRows::seal() {
  for (size_t Index = 0; Index != jobRowCount(); ++Index)
    if (!isFree(jobRow(Index)))
      return;
  Rows.seal();
}

} // namespace tasktrail::rt
