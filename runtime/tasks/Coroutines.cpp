// A coroutine takes a row at its first suspension, so one that never suspends
// costs the log nothing. It may end on any thread, or in a forked child, whose
// copy of it points to rows of the parent's log.

#include "tasks/Coroutines.h"
#include "core/LaneGuard.h"
#include "tasks/Jobs.h"

namespace tasktrail::rt {

void logResumption(Lane &L) {
  const Scope &Slice = *L.Top;
  if (Slice.Flags & ScopeLogged)
    L.write(record::Resumption{Slice.Start, Slice.Task.task(), Slice.Task.job(),
                               0, 0});
}

void releaseRows(Coroutine &Of) {
  if (Of.Row && Of.isInThisLog()) {
    __atomic_store_n(&Of.Row->Frame, 0, __ATOMIC_RELEASE);
    if (Of.Job)
      releaseJobRow(*Of.Job);
  }
  Of.Row = nullptr;
}

void takeRows(Lane &L, Coroutine &Of, uint64_t Frame) {
  uint64_t Caller = Of.Generation ? 0 : Of.Caller;
  releaseRows(Of);
  Of.Job = nullptr;
  Of.Site = 0;
  Of.Generation = Process.LogGeneration;
  Token Task = L.Top->Task;
  if (!showsCoroutines(Task))
    return;
  // No row can be made in a log that is still buffered.
  startRunIfBuffered();
  if (!(Of.Row = L.Rows.findFreeCoroutineRow()))
    return;
  Of.Job = holdJobRow(Task.job());
  tasktrail_token Raw = Task;
  Of.Row->Token[0] = Raw.words[0];
  Of.Row->Token[1] = Raw.words[1];
  Of.Row->Caller = Caller;
  Of.Row->Now = CoroutineRow::Phase::Running;
  __atomic_store_n(&Of.Row->Frame, Frame, __ATOMIC_RELEASE);
}

} // namespace tasktrail::rt
