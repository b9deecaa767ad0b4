// A lane's rows in the log: its stage totals, open scopes, jobs and coroutines.
//
// Hooks update rows through plain pointers, and test none for null. Where there
// is no log, or no room in it, a pointer leads to a row that nobody reads. A
// stage that has no room gets a stand-in instead, for one hook at a time, which
// is then added to the totals that lanes share.

#ifndef TASKTRAIL_RUNTIME_CORE_LANEROWS_H
#define TASKTRAIL_RUNTIME_CORE_LANEROWS_H

#include "base/Memory.h"
#include "base/System.h"
#include "core/RowPool.h"
#include "core/StageRows.h"

namespace tasktrail::rt {

using format::CoroutineRow;
using format::JobRow;
using format::ScopeRow;

class LaneRows {
public:
  /// The lane's share of a stage's totals. Both are null until its first use.
  struct Share {
    StageRow *Totals;
    Histogram *Slices;
  };

  Share &share(uint32_t Stage) {
    Share &Found = Shares[Stage];
    if (TASKTRAIL_UNLIKELY(!Found.Totals))
      openShare(Stage);
    return Found;
  }
  /// Makes the group of the stage's LatestBucket, or else changes its Share.
  [[gnu::cold]] void openHistogramGroup(uint32_t Stage);
  bool isSettled() const { return !HasStandIn; }
  /// Must end each hook that may have called share.
  void settle() {
    if (TASKTRAIL_UNLIKELY(HasStandIn))
      settleStandIn();
  }

  /// The row for the next depth, of those that have none yet.
  ScopeRow *addScopeRow();

  /// A row that is not in use, or null.
  JobRow *findFreeJobRow();
  /// Null unless the latest row is free again.
  JobRow *tryFindFreeJobRow() const { return JobRows.latestIfFree(); }
  CoroutineRow *findFreeCoroutineRow();

  void handOver(uint32_t ThreadId, uint64_t Serial);
  /// Lets go of every row, and starts again with none. The caller must drop its
  /// pointers to scope rows.
  void restart(uint32_t Lane);
  /// Ends all writing to the rows, unless a job or a coroutine has one: any
  /// thread may end those. Then restart must follow.
  void seal();

  ScopeRow UnreadScope = {};

private:
  [[gnu::cold]] void openShare(uint32_t Stage);
  void useStandIn(uint32_t Stage);
  [[gnu::cold]] void settleStandIn();

  Table Rows;
  format::ThreadRow Thread = {};
  /// Null until the first scope row.
  format::ThreadRow *ShownThread = nullptr;
  uint32_t ScopeRows = 0;
  RowPool<JobRow, &JobRow::Job> JobRows;
  RowPool<CoroutineRow, &CoroutineRow::Frame> CoroutineRows;

  bool HasStandIn = false;
  StageRow StandIn = {};
  Histogram StandInSlices = {};

  StageRow UnreadTotals = {};
  Histogram UnreadSlices = {};
  uint64_t UnreadBuckets[Histogram::Width] = {};

public:
  /// Relies on the lane's pages being zero, and is touched only as it is used.
  Share Shares[format::MaxStages];
};

} // namespace tasktrail::rt

#endif
