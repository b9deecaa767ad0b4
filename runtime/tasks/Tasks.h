// Makes tasks and jobs.

#ifndef TASKTRAIL_RUNTIME_TASKS_TASKS_H
#define TASKTRAIL_RUNTIME_TASKS_TASKS_H

#include "core/Lane.h"
#include "core/Stages.h"
#include "tasks/Jobs.h"

namespace tasktrail::rt {

[[gnu::always_inline]] inline void encodeSpawn(RecordWriter &Out, uint32_t Site,
                                               uint64_t Parent, Token Task,
                                               uint64_t Now) {
  using namespace format;
  Previous &Last = Out.Into.Last;
  Out.flag(TagSpawn).time(Now);
  uint64_t Step = Task.task() - std::exchange(Last.Spawned, Task.task());
  if (TASKTRAIL_UNLIKELY(Step != 1))
    Out.flag(SpawnTask).number(zigzag(Step));
  if (TASKTRAIL_UNLIKELY(Parent != Last.Parent))
    Out.flag(SpawnParent).next(Parent, Last.Parent);
  if (Task.job() != Last.Job)
    Out.flag(SpawnJob).otherJob(Task.job());
  if (TASKTRAIL_UNLIKELY(Site != Last.Site))
    Out.flag(SpawnSite).number(Last.Site = Site);
  if (Task.stage() != Last.Stage)
    Out.flag(SpawnStage).number(Last.Stage = Task.stage());
}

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

/// spawnTask, for tryQuickly. Named is the stage that the spawn names, or 0.
[[gnu::always_inline]] inline bool trySpawn(Lane &L, const Site *Origin,
                                            uint32_t Named, uintptr_t Stack,
                                            Token &Task) {
  constexpr uint16_t Unusual = SiteWorker | SiteThread | SiteCreatesCoroutine;
  if (TASKTRAIL_UNLIKELY(!Origin || Origin->Flags & Unusual ||
                         Stack > L.Top->Frame.Stack ||
                         L.Top->Flags & ScopeInThrough))
    return false;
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
  ++Share->Spawned;
  if (!Logged)
    return true;
  uint64_t Now = L.now(readCycles());
  // In a loop, a spawn differs from the one before it in its stage at most.
  Previous &Last = L.Records.Last;
  if (TASKTRAIL_UNLIKELY(Parent.task() != Last.Parent) ||
      TASKTRAIL_UNLIKELY(Task.job() != Last.Job) ||
      TASKTRAIL_UNLIKELY(Origin->Number != Last.Site) ||
      TASKTRAIL_UNLIKELY(L.NextTask != Last.Spawned + 1)) {
    Task = logSpawn(L, *Origin, Parent.task(), Task, Now);
    return true;
  }
  Task = Task.withNumber(Last.Spawned = L.NextTask++);
  RecordWriter Out(L.Records, format::TagSpawn);
  Out.time(Now);
  if (Task.stage() != Last.Stage)
    Out.flag(format::SpawnStage).number(Last.Stage = Task.stage());
  return true;
}

/// The general way to spawn, inside a hook. Named is as for trySpawn.
Token spawnInStage(Lane &L, tasktrail_site *Handle, uint32_t Named,
                   Token Earlier = {});
/// The same, given the list of values that names the stage.
Token spawnTask(Lane &L, tasktrail_site *Handle, tasktrail_values Stage,
                Token Earlier = {});

/// Gives a job that has just been opened a row, until it is closed.
void showJob(Lane &L, JobSlot &Slot, const Site &Origin, Token Task,
             const Text &Name);

inline void nameJobRow(JobRow &Row, const Text &Name) {
  Row.NameSize = static_cast<uint32_t>(Name.Size + Name.TailSize);
  copyBytes(Row.Name, Name.Data, std::min(Name.Size, sizeof(Row.Name)));
}

inline uint32_t flagsOfJob(const Site &Origin) {
  return Origin.Flags & SiteHasUntil ? Token::JobHasUntil : 0;
}
/// A coroutine's job outlives the call that starts it.
inline uint16_t scopeFlagsOfJob(const Site &Origin) {
  return Origin.Flags & SiteCoroutine ? 0 : ScopeClosesJob;
}

/// Spawns a job and enters it. Returns its scope, or null.
Scope *enterJob(Lane &L, Site &Origin, const Text &Name, const Text &Group,
                const Text &TraceParent);

} // namespace tasktrail::rt

#endif
