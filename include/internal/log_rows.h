// The rows of a log's Table chunks, which say what is true now.
//
// A record is written once and may be lost when the log is full. A row is
// updated in place, so it is there however long ago its subject began. Each
// starts with its kind and size, so a reader skips kinds and trailing fields
// that it does not know. A lane makes a row when it first needs one.

#ifndef TASKTRAIL_LOG_ROWS_H
#define TASKTRAIL_LOG_ROWS_H

#include "log_format.h"

namespace tasktrail::format {

enum class RowKind : uint16_t {
  Stage = 1,
  Histogram = 2,
  Thread = 3,
  Scope = 4,
  Job = 5,
  Coroutine = 6,
};

struct RowHeader {
  RowKind Kind;
  /// Of the whole row; a multiple of 8.
  uint16_t Size;
};

/// One lane's share of a stage's totals. A stage's figures are the sum of all
/// its shares. Times cover finished slices and compiles.
struct StageRow {
  static constexpr RowKind Kind = RowKind::Stage;
  RowHeader Header;
  uint16_t Stage;
  /// One more than the latest slice's bucket, or 0. No HistogramRow has that
  /// slice yet.
  uint16_t LatestBucket;
  uint64_t Spawned;
  uint64_t Started;
  uint64_t Profiled;
  uint64_t RunTicks;
  uint64_t CompileTicks;
  uint64_t MaxTicks;
  /// Records of any kind that found no room in the log.
  uint64_t Dropped;
};
static_assert(sizeof(StageRow) == 64, "part of the stored format");

/// A stage's slices, by their run time, in a few neighbouring buckets.
struct HistogramRow {
  static constexpr RowKind Kind = RowKind::Histogram;
  static constexpr unsigned Buckets = 8;
  RowHeader Header;
  uint16_t Stage;
  uint16_t FirstBucket;
  uint64_t Slices[Buckets];
};
static_assert(sizeof(HistogramRow) == 72, "part of the stored format");

/// A lane has a ScopeRow for each depth that it has reached, up to this many.
constexpr unsigned MaxScopeRows = 64;

/// The thread that has the lane, or that had it last.
struct ThreadRow {
  static constexpr RowKind Kind = RowKind::Thread;
  RowHeader Header;
  /// As in the Thread record.
  uint32_t System;
  uint64_t Number;
  /// 1 once the lane has been deeper than its ScopeRows go.
  uint64_t Overflowed;
};
static_assert(sizeof(ThreadRow) == 24, "part of the stored format");

/// A slice, compile or wait that is open on the lane's thread. A lane's rows
/// stand outermost first.
struct ScopeRow {
  static constexpr RowKind Kind = RowKind::Scope;
  RowHeader Header;
  /// Of the compile or the wait; 0 for a slice.
  uint32_t Site;
  /// The task's token, which is copied as it stands because that is quickest.
  uint64_t Token[2];
  /// Stored last, and 0 while the row is not in use.
  uint64_t StartTicks;
  /// Of the slices that have run directly inside the scope at this depth and
  /// ended. A scope of another kind leaves StartTicks 0, but keeps this too.
  uint64_t NestedTicks;

  uint32_t stage() const { return Token[0] % MaxStages; }
  uint64_t task() const { return Token[0] / MaxStages; }
  uint64_t job() const { return Token[1] >> 20; }
};
static_assert(sizeof(ScopeRow) == 40, "part of the stored format");

/// A job that is open or has a live coroutine. It is in the table of the lane
/// that began it.
struct JobRow {
  static constexpr RowKind Kind = RowKind::Job;
  RowHeader Header;
  uint32_t Site;
  /// Stored last, and 0 while the row is not in use.
  uint64_t Job;
  uint64_t Task;
  uint64_t StartTicks;
  /// One while the job is open, and one for each CoroutineRow that keeps it.
  uint32_t Holds;
  /// Of the whole name, of which Name has the start.
  uint32_t NameSize;
  char Name[88];
};
static_assert(sizeof(JobRow) == 128, "part of the stored format");

/// A task's coroutine, from its first suspension until it finishes or is
/// destroyed. It is in the table of the lane where that suspension was.
struct CoroutineRow {
  static constexpr RowKind Kind = RowKind::Coroutine;
  enum class Phase : uint64_t {
    Running,
    /// Suspended before its first statement.
    Unstarted,
    /// On an awaiter that has no data, and so cannot stand for a coroutine.
    Parked,
    Awaiting,
  };
  RowHeader Header;
  /// Where it is suspended; 0 in a library's header.
  uint32_t Site;
  /// Its handle's address. Stored last, and 0 while the row is not in use.
  uint64_t Frame;
  Phase Now;
  /// As in a ScopeRow.
  uint64_t Token[2];
  /// Addresses that its awaiter holds, or 0. That of another coroutine's
  /// frame or promise says that this one awaits it.
  uint64_t Awaited[2];
  /// If its call returns something: the frame of the coroutine that called it.
  uint64_t Caller;

  uint32_t stage() const { return Token[0] % MaxStages; }
  uint64_t task() const { return Token[0] / MaxStages; }
  uint64_t job() const { return Token[1] >> 20; }
};
static_assert(sizeof(CoroutineRow) == 64, "part of the stored format");

/// What format 1 has in place of a StageRow and its HistogramRows.
struct Format1Totals {
  uint32_t Stage;
  uint32_t LatestBucket;
  uint64_t Spawned, Started, Profiled, RunTicks, CompileTicks, MaxTicks;
  uint64_t Dropped;
  uint32_t Histogram[HistogramBuckets];
};
static_assert(sizeof(Format1Totals) == 728, "part of the stored format");

} // namespace tasktrail::format

#endif
