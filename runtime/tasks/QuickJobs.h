// The quick way to begin a job: one with a short name, outside any other job.

#ifndef TASKTRAIL_RUNTIME_TASKS_QUICKJOBS_H
#define TASKTRAIL_RUNTIME_TASKS_QUICKJOBS_H

#include "tasks/Slices.h"
#include "tasks/Tasks.h"
#include "tasks/Traces.h"

namespace tasktrail::rt {

/// Whether there is a name in one part, and nothing else but a group, and the
/// two leave a Job record short.
inline bool isShortlyNamed(const ValueList &Given) {
  return Given.Ends.Size && Given.Ends.Size + Given.group().Size <= 88 &&
         !(Given.TraceParentSize | Given.Link | Given.PartOf);
}

/// beginJob, for tryQuickly.
[[gnu::always_inline]] inline bool
tryBeginJob(Lane &L, Site *Origin, tasktrail_values Values, uintptr_t Stack) {
  const ValueList *Given = L.Values.peek(Values);
  Token Parent = L.Top->Task;
  if (TASKTRAIL_UNLIKELY(
          !Origin || !Values || !Given || !isShortlyNamed(*Given) ||
          Origin->Flags & (SiteHasUntil | SiteCoroutine) || !Process.Logging ||
          Process.Profiling || !Process.Given.Jobs.empty() ||
          LoggedText::hides(Origin->Flags & SitePrivateLabel) || Parent.job() ||
          L.ThreadJob || !(L.Top->Flags & ScopeSlice) ||
          Stack > L.Top->Frame.Stack))
    return false;
  Token Task = describeTask(*Origin, Parent, 0, 0, Token::IsJob);
  JobRow *Row = L.Rows.tryFindFreeJobRow();
  if (TASKTRAIL_UNLIKELY(!Row || !canPushQuickly(L, Task) ||
                         !Origin->isLogged() || L.NextTask == L.EndOfTasks ||
                         !L.Records.hasRoom(2 * ShortRecordRoom) ||
                         !L.Jobs.hasRoom(Stream::ShortLengthRoom)))
    return false;
  auto [Job, Slot] = openJob();
  if (TASKTRAIL_UNLIKELY(!Slot))
    return false;

  L.Values.pop(Values);
  ++L.Rows.Shares[Task.stage()].Totals->Spawned;
  uint64_t Now = L.now(readCycles());
  Task = logSpawn(L, *Origin, Parent.task(),
                  {0, Task.stage(), Job, Task.flags()}, Now);
  Slot->setTrace(newTraceOf(Job));
  const Text &Name = Given->Joined;
  L.Jobs.writeShort(record::Job{
      Now, Task.task(), Job, Origin->Number, Name, Given->group(), {}});
  fillJobRow(*Row, *Slot, Origin->Number, Task, Now, Name);
  Scope &Slice = pushQuickly(L, Task.withScopedStage(Parent.scopedStage()),
                             SliceStart::Call, ScopeClosesJob, nullptr);
  Slice.Origin = Origin;
  stampSlice(L, Slice, Slice.Task, SliceStart::Call, /*Logged=*/true, Now);
  return true;
}

} // namespace tasktrail::rt

#endif
