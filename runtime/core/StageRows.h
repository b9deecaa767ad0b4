// Makes the rows of a stage's totals, for one lane or for all to share.

#ifndef TASKTRAIL_RUNTIME_CORE_STAGEROWS_H
#define TASKTRAIL_RUNTIME_CORE_STAGEROWS_H

#include "log/Table.h"

namespace tasktrail::rt {

using format::StageRow;

/// Finds the counter of a stage's LatestBucket. The first group stands for 0,
/// which is no bucket.
struct Histogram {
  static constexpr unsigned Width = format::HistogramRow::Buckets;
  /// Null until a slice falls in the group.
  uint64_t *Groups[(format::HistogramBuckets + Width - 1) / Width + 1];

  uint64_t *&groupOf(unsigned Latest) {
    return Groups[(Latest + Width - 1) / Width];
  }
  static unsigned placeOf(unsigned Latest) {
    return (Latest + Width - 1) % Width;
  }
};

/// These return null if the log has no room.
StageRow *addStageRow(Table &To, uint32_t Stage);
/// The group of the row's LatestBucket.
uint64_t *addHistogramRow(Table &To, const StageRow &Of);

} // namespace tasktrail::rt

#endif
