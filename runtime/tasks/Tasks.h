// Makes tasks and jobs.

#ifndef TASKTRAIL_RUNTIME_TASKS_TASKS_H
#define TASKTRAIL_RUNTIME_TASKS_TASKS_H

#include "core/Lane.h"
#include "core/Stages.h"
#include "tasks/Jobs.h"

namespace tasktrail::rt {

/// Gives the task its number. The lane has one to give, and room in the log.
Token logSpawn(Lane &L, const Site &Origin, uint64_t Parent, Token Task,
               uint64_t Now);

/// A task with no number yet. Stage is 0 unless the spawn names one, and the
/// result's is 0 if the site has yet to be given its own.
[[gnu::always_inline]] inline Token describeTask(const Site &Origin,
                                                 Token Parent, uint32_t Stage,
                                                 uint64_t Job, uint32_t Flags) {
  if (!Stage && TASKTRAIL_LIKELY(!Parent.passesOnStage()))
    return {0, Origin.OwnStage.load(std::memory_order_acquire), Job, Flags};
  if (!Stage)
    Stage = Parent.scopedStage() ? Parent.scopedStage() : Parent.stage();
  return {0, Stage, Job, Flags | Token::NamedStage};
}

/// spawnTask, for tryQuickly.
[[gnu::always_inline]] inline bool trySpawn(Lane &L, const Site *Origin,
                                            tasktrail_values Values,
                                            uintptr_t Stack, Token &Task) {
  constexpr uint16_t Unusual = SiteWorker | SiteThread | SiteCreatesCoroutine;
  if (TASKTRAIL_UNLIKELY(!Origin || Origin->Flags & Unusual ||
                         Stack > L.Top->Frame.Stack ||
                         L.Top->Flags & ScopeInThrough))
    return false;
  uint32_t Named = 0;
  if (Values) {
    const ValueList *Given = L.Values.peek(Values);
    if (TASKTRAIL_UNLIKELY(!Given || !Given->Ends.Size))
      return false;
    Named = L.Stages.tryFind(Given->Ends, Given->Joined.Data);
    if (TASKTRAIL_UNLIKELY(!Named))
      return false;
  }
  Token Parent = L.Top->Task;
  Task = describeTask(*Origin, Parent, Named, Parent.job(),
                      Parent.flags() & Token::OfJob);
  StageRow *Share = Task.stage() ? L.Rows.Shares[Task.stage()].Totals : nullptr;
  if (TASKTRAIL_UNLIKELY(!Share))
    return false;
  if (TASKTRAIL_UNLIKELY(Process.Profiling) &&
      (Parent.is(Token::Profiled) ||
       stageByNumber(Task.stage()).mayChoose(Task.is(Token::JobSelected))))
    return false;
  bool Logged = Process.Tracing;
  if (Logged &&
      TASKTRAIL_UNLIKELY(!L.Records.hasRoom(ShortRecordRoom) ||
                         !Origin->isLogged() || L.NextTask == L.EndOfTasks))
    return false;
  if (Values)
    L.Values.pop(Values);
  ++Share->Spawned;
  if (Logged)
    Task = logSpawn(L, *Origin, Parent.task(), Task, L.now(readCycles()));
  return true;
}

/// Does the work of __tasktrail_spawn or __tasktrail_respawn, inside a hook.
Token spawnTask(Lane &L, tasktrail_site *Handle, tasktrail_values Stage,
                Token Earlier = {});

/// Gives a job that has just been opened a row, until it is closed.
void showJob(Lane &L, JobSlot &Slot, const Site &Origin, Token Task,
             const Text &Name);

inline void nameJobRow(JobRow &Row, const Text &Name) {
  Row.NameSize = static_cast<uint32_t>(Name.Size + Name.TailSize);
  copyBytes(Row.Name, Name.Data, std::min(Name.Size, sizeof(Row.Name)));
}

/// showJob, given a free row.
[[gnu::always_inline]] inline void fillJobRow(JobRow &Row, JobSlot &Slot,
                                              uint32_t Site, Token Task,
                                              uint64_t Start,
                                              const Text &Name) {
  Row.Site = Site;
  Row.Task = Task.task();
  Row.StartTicks = Start;
  nameJobRow(Row, Name);
  Row.Holds = 1;
  __atomic_store_n(&Row.Job, Task.job(), __ATOMIC_RELEASE);
  Slot.Row = &Row;
  Slot.RowGeneration = Process.LogGeneration;
}

/// Spawns a job and enters it. Returns its scope, or null.
Scope *enterJob(Lane &L, Site &Origin, const Text &Name, const Text &Group,
                const Text &TraceParent);

} // namespace tasktrail::rt

#endif
