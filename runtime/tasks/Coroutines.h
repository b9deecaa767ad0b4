// What a coroutine keeps for the runtime, and its row in the log.
//
// The row says where the coroutine is suspended, and which addresses its
// awaiter holds. The reader works out from those who awaits whom, so the
// runtime need not know any promise type.

#ifndef TASKTRAIL_RUNTIME_TASKS_COROUTINES_H
#define TASKTRAIL_RUNTIME_TASKS_COROUTINES_H

#include "core/Lane.h"
#include "core/Sites.h"
#include "tasks/Slices.h"

namespace tasktrail::rt {

/// The layout of a tasktrail_coroutine.
struct Coroutine {
  Token Task;
  /// Null if it has no task, or there is no log or no room in it.
  CoroutineRow *Row;
  union {
    /// Until its first suspension: CoroutineRow::Caller.
    uint64_t Caller;
    /// After that: the row of its job that it holds, or null.
    JobRow *Job;
  };
  /// Of the log that the rows and the site belong to; 0 before it has
  /// suspended.
  uint32_t Generation;
  /// The user's co_await that it is suspended at, or that it serves.
  uint32_t Site;

  static Coroutine &of(tasktrail_coroutine *Raw) {
    return *reinterpret_cast<Coroutine *>(Raw);
  }
  bool isInThisLog() const { return Generation == Process.LogGeneration; }
};
static_assert(sizeof(Coroutine) == sizeof(tasktrail_coroutine));

/// The objects of one suspension.
struct Awaiting {
  /// Null before the coroutine's first statement.
  const void *Awaiter;
  size_t AwaiterSize;
  uint64_t Frame;
  size_t FrameSize;

  static uint64_t wordAt(uint64_t Address) {
    uint64_t Word;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_memcpy(&Word, reinterpret_cast<const void *>(Address), 8);
    return Word;
  }

  /// Anything but an address is the program's own data, and stays out of the
  /// log.
  uint64_t ifAddress(uint64_t Word) const {
    return (Word ^ Frame) >> 48 | Word % 8 ? 0 : Word;
  }

  /// An awaiter starts with the handle or the promise that it awaits, or has
  /// that next, or refers to a task object that starts with it. Such an object
  /// is safe to read only if it lies in this coroutine's own frame.
  void show(CoroutineRow &Row) const {
    using Phase = CoroutineRow::Phase;
    uint64_t First = 0, Second = 0;
    if (AwaiterSize >= 8) {
      First = wordAt(reinterpret_cast<uint64_t>(Awaiter));
      if (First - Frame <= FrameSize - 8)
        Second = wordAt(First);
      else if (AwaiterSize >= 16)
        Second = wordAt(reinterpret_cast<uint64_t>(Awaiter) + 8);
    }
    Row.Awaited[0] = ifAddress(First);
    Row.Awaited[1] = ifAddress(Second);
    Row.Now = !Awaiter          ? Phase::Unstarted
              : AwaiterSize < 8 ? Phase::Parked
                                : Phase::Awaiting;
  }
};

/// Whether the log follows the coroutines of this task.
inline bool showsCoroutines(Token Task) {
  return Process.Logging && Task.stage();
}

/// The coroutine's rows are those of the current task. Site is 0 in a library.
[[gnu::always_inline]] inline void
noteSuspension(Lane &L, Coroutine &Of, uint32_t Site, const Awaiting &On) {
  // Read each time: a tasktrail::Job or Stage may have changed it.
  Of.Task = L.Top->Task;
  if (Site)
    Of.Site = Site;
  if (On.Awaiter)
    L.LatestAwait = {Of.Task.task(), Of.Site};
  if (!Of.Row)
    return;
  Of.Row->Site = Site;
  On.show(*Of.Row);
}

/// Returns how the coroutine's next slice starts.
[[gnu::always_inline]] inline SliceStart noteResumption(Lane &L,
                                                        Coroutine &Of) {
  if (!Of.isInThisLog())
    return SliceStart::Resumption;
  if (Of.Row) {
    // A library's lazy coroutine starts right after the co_await on it.
    if (!Of.Site && Of.Row->Now == CoroutineRow::Phase::Unstarted &&
        L.LatestAwait.Task == Of.Task.task())
      Of.Site = L.LatestAwait.Site;
    Of.Row->Now = CoroutineRow::Phase::Running;
  }
  return wakeAt(Of.Site);
}

/// If the top scope is a slice that has just begun, logs that as the end of a
/// suspension whose site is not known.
void logResumption(Lane &L);

/// Gives the coroutine the rows of the current task, in place of any that it
/// has.
void takeRows(Lane &L, Coroutine &Of, uint64_t Frame);
void releaseRows(Coroutine &Of);

} // namespace tasktrail::rt

#endif
