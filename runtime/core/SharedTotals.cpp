// Rows are made under the Lock, and added to with atomics. They are never
// sealed, as any thread may still add to them when the process exits.

#include "core/SharedTotals.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "base/Memory.h"
#include "core/StageRows.h"
#include "core/Stages.h"

namespace tasktrail::rt {

using namespace format;

namespace {
struct SharedStage {
  StageRow *Totals;
  Histogram Slices;
};
} // namespace

static std::atomic<SharedStage *> SharedStages[MaxStages];
/// Counts and times matter more than histograms, and so get the very last room.
static Table SharedSums TASKTRAIL_GUARDED(0, /*Leaves=*/0);
static Table SharedHistograms TASKTRAIL_GUARDED(0, /*Leaves=*/1);

static void forgetTotals() TASKTRAIL_NEEDS_LOCK {
  SharedSums = Table(0, /*Leaves=*/0);
  SharedHistograms = Table(0, /*Leaves=*/1);
  for (uint32_t Stage = 0, End = stageCount(); Stage != End; ++Stage)
    if (SharedStages[Stage])
      SharedStages[Stage] = nullptr;
}
TASKTRAIL_LISTEN(LogDropped, forgetTotals);

static SharedStage *sharedStage(uint32_t Stage) {
  if (SharedStage *Known = SharedStages[Stage])
    return Known;
  Lock Guard;
  if (!SharedStages[Stage])
    if (auto *Made = create<SharedStage>()) {
      Made->Totals = addStageRow(SharedSums, Stage);
      SharedStages[Stage] = Made;
    }
  return SharedStages[Stage];
}

/// Null if the log has no room for the bucket.
static uint64_t *sharedBucket(SharedStage &Of, const StageRow &Added) {
  uint64_t *&Group = Of.Slices.groupOf(Added.LatestBucket);
  uint64_t *Known = __atomic_load_n(&Group, __ATOMIC_ACQUIRE);
  if (!Known) {
    Lock Guard;
    Known = Group ? Group : addHistogramRow(SharedHistograms, Added);
    __atomic_store_n(&Group, Known, __ATOMIC_RELEASE);
  }
  return Known ? Known + Histogram::placeOf(Added.LatestBucket) : nullptr;
}

void addToSharedTotals(const StageRow &Added) {
  SharedStage *To = sharedStage(Added.Stage);
  if (!To || !To->Totals) {
    countLoss(Loss::TotalsLost);
    if (Added.Dropped)
      countLoss(Loss::DroppedRecords, Added.Dropped);
    return;
  }
  StageRow &Sum = *To->Totals;
  for (auto Figure :
       {&StageRow::Spawned, &StageRow::Started, &StageRow::Profiled,
        &StageRow::RunTicks, &StageRow::CompileTicks, &StageRow::Dropped})
    if (Added.*Figure)
      __atomic_fetch_add(&(Sum.*Figure), Added.*Figure, __ATOMIC_RELAXED);
  uint64_t Max = __atomic_load_n(&Sum.MaxTicks, __ATOMIC_RELAXED);
  while (Max < Added.MaxTicks &&
         !__atomic_compare_exchange_n(&Sum.MaxTicks, &Max, Added.MaxTicks,
                                      /*Weak=*/true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED))
    continue;
  if (!Added.LatestBucket)
    return;
  if (uint64_t *Bucket = sharedBucket(*To, Added))
    __atomic_fetch_add(Bucket, 1, __ATOMIC_RELAXED);
  else
    countLoss(Loss::HistogramsLost);
}

} // namespace tasktrail::rt
