// What jobs have in memory: whether each is open, its row and its trace.
//
// A job's number picks its slot and is also the slot's tag. Closing a job only
// frees the slot for a later one, so its late tasks count until then. Every
// access checks the tag, and so never reaches another job's figures. Writers
// take a lock. Readers take none, and check the tag when they are done.

#ifndef TASKTRAIL_RUNTIME_TASKS_JOBS_H
#define TASKTRAIL_RUNTIME_TASKS_JOBS_H

#include "base/System.h"
#include "core/Lane.h"
#include "internal/log_rows.h"
#include "internal/trace_context.h"
#include "log/Numbers.h"
#include <atomic>

namespace tasktrail::rt {

constexpr uint32_t MaxOpenJobs = 16384;
/// The spare slots keep the search for a free one short.
constexpr uint32_t JobSlotCount = MaxOpenJobs + MaxOpenJobs / 4;

/// A number that has one writer at a time.
template <class Type> class Shared {
public:
  Type get() const { return Value.load(std::memory_order_acquire); }
  void set(Type New) { Value.store(New, std::memory_order_release); }
  void add(Type Amount) { set(get() + Amount); }

private:
  std::atomic<Type> Value = {};
};

struct alignas(64) JobSlot {
  /// Guards changes to the slot's job, but for its opening. Also guards the
  /// opening of the next slot.
  std::atomic<uint32_t> Writing = 0;
  Shared<bool> Open;
  /// How much of the slot's figures and counters is in use, and for which job.
  Shared<bool> HasFigures;
  Shared<uint8_t> CounterCount;
  Shared<uint64_t> FiguresOf;
  Shared<uint64_t> Tag;
  /// Released when the job is closed. Valid only in the log of that generation.
  format::JobRow *Row = nullptr;
  uint32_t RowGeneration = 0;
  Shared<uint16_t> TraceFlags;
  Shared<uint64_t> Trace[3];

  /// Sets what the job passes on to those that it calls. No other thread may
  /// know the job yet.
  void setTrace(const format::TraceContext &Own) {
    Trace[0].set(Own.High);
    Trace[1].set(Own.Low);
    Trace[2].set(Own.Span);
    TraceFlags.set(static_cast<uint16_t>(Own.Flags));
  }
};
static_assert(sizeof(JobSlot) == 64, "one cache line");

[[gnu::visibility("hidden")]] extern JobSlot JobSlots[JobSlotCount];
inline JobSlot &slotOf(uint64_t Job) { return JobSlots[Job % JobSlotCount]; }

struct OpenedJob {
  uint64_t Number;
  /// Null past the limit of open jobs.
  JobSlot *Slot;
};

/// How far a lane's spare job may fall behind the numbers of other lanes.
constexpr uint64_t MaxJobLag = 1024;

/// openJob, without the lane's spare.
OpenedJob openNewJob(Lane &L);
[[gnu::always_inline]] inline OpenedJob openJob(Lane &L) {
  uint64_t Job = L.SpareJob.load(std::memory_order_relaxed);
  if (TASKTRAIL_UNLIKELY(!Job) ||
      TASKTRAIL_UNLIKELY(nextJobNumber() - Job > MaxJobLag))
    return openNewJob(L);
  L.SpareJob.store(0, std::memory_order_relaxed);
  return {Job, &slotOf(Job)};
}
/// Returns false if the job is open, or if another has taken its slot.
bool reopenJob(uint64_t Job);
/// Given the thread's lane, may leave that a spare.
void closeJob(Lane *L, uint64_t Job);
bool isJobOpen(uint64_t Job);

/// Keeps an open job's row in use until it is released. Null if it has none.
format::JobRow *holdJobRow(uint64_t Job);
void releaseJobRow(format::JobRow &Row);

/// Returns false if the job has no slot, or no span.
bool readJobTrace(uint64_t Job, format::TraceContext &Own);

} // namespace tasktrail::rt

#endif
