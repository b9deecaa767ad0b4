// The hooks that spawn, enter and leave tasks. In the steady state they take
// no lock, allocate nothing and make no system call.

#include "Tasks.h"
#include "Jobs.h"
#include "Sites.h"
#include "Slices.h"
#include "Stages.h"
#include "Through.h"

namespace tasktrail::rt {

using namespace format;

/// Gives the task its number, or 0 if the log has no room for it.
[[gnu::always_inline]] static inline uint64_t
logSpawn(Lane &L, Site &Origin, uint64_t Parent, Token Task) {
  if (TASKTRAIL_UNLIKELY(!L.Records.reserve(RecordRoom) ||
                         (!Origin.isLogged() && !logSite(Origin)))) {
    ++L.share(Task.stage()).Dropped;
    return 0;
  }
  uint64_t Number = L.takeTaskNumber();
  Previous &Last = L.Records.Last;
  unsigned Fields = (Number != Last.Task + 1 ? SpawnTask : 0) |
                    (Parent != Last.Parent ? SpawnParent : 0) |
                    (Task.job() != Last.Job ? SpawnJob : 0) |
                    (Origin.Number != Last.Site ? SpawnSite : 0) |
                    (Task.stage() != Last.Stage ? SpawnStage : 0) |
                    (Task.is(Token::Profiled) ? SpawnProfiled : 0);
  Record Out(L.Records,
             static_cast<Tag>(static_cast<unsigned>(Tag::Spawn) | Fields));
  Out.time(L.now());
  if (TASKTRAIL_UNLIKELY(Fields)) {
    if (Fields & SpawnTask)
      Out.difference(Number, Last.Task);
    if (Fields & SpawnParent)
      Out.difference(Parent, Last.Parent);
    if (Fields & SpawnJob)
      Out.difference(Task.job(), Last.Job);
    if (Fields & SpawnSite)
      Out.smallNumber(Last.Site = Origin.Number);
    if (Fields & SpawnStage)
      Out.smallNumber(Last.Stage = Task.stage());
  }
  Last.Task = Number;
  return Number;
}

/// Makes a task in the given job. Stage is 0 unless the spawn names one, and
/// Flags say what is known of the job.
[[gnu::always_inline]] static inline Token
makeTask(Lane &L, Site &Origin, Token Parent, uint32_t Stage, uint64_t Job,
         uint32_t Flags) {
  if (!Stage)
    Stage = Parent.scopedStage();
  bool Inherits = !Stage && Parent.is(Token::NamedStage);
  if (Inherits)
    Stage = Parent.stage();
  if (Stage)
    Flags |= Token::NamedStage;
  else if (!(Stage = Origin.OwnStage.load(std::memory_order_acquire)))
    Stage = nameStageAfter(Origin);

  StageTotals &Share = L.share(Stage);
  ++Share.Spawned;
  if (TASKTRAIL_UNLIKELY(Process.Profiling)) {
    // Were a job to follow its parent, `jobs` could not choose between jobs.
    bool Follows =
        Inherits && !(Flags & Token::IsJob && !Process.Given.Jobs.empty());
    if (Follows ? Parent.is(Token::Profiled)
                : chooseForProfiling(Stage, Flags & Token::JobSelected)) {
      Flags |= Token::Profiled;
      ++Share.Profiled;
    }
  }

  Token Task(0, Stage, Job, Flags);
  if (!Process.Tracing &&
      !(Flags & (Token::Profiled | Token::IsJob) && Process.Logging))
    return Task;
  return {logSpawn(L, Origin, Parent.task(), Task), Stage, Job, Flags};
}

[[gnu::always_inline]] static inline Token
spawnFrom(Lane &L, tasktrail_site *Handle, tasktrail_values Values) {
  const Text &Name = L.Values.take(Values).Joined;
  Site *Origin = resolveSite(Handle);
  if (TASKTRAIL_UNLIKELY(!Origin || isPaused()))
    return {};
  uint16_t SiteFlags = Origin->Flags;
  if (TASKTRAIL_UNLIKELY(L.Top->Flags & FrameInThrough))
    if (const Frame *Helper = findThrough(L, *Origin)) {
      Origin = Helper->Origin;
      SiteFlags |= Origin->Flags;
    }
  Token Parent = SiteFlags & SiteWorker ? Token() : L.Top->Task;
  return makeTask(L, *Origin, Parent, Name.Size ? stageNamed(Name) : 0,
                  Parent.job(), Parent.flags() & Token::JobSelected);
}

Token spawnTask(Lane &L, tasktrail_site *Handle, tasktrail_values Stage) {
  return spawnFrom(L, Handle, Stage);
}

Frame *enterJob(Lane &L, Site &Origin, const Text &Name, uint16_t Flags) {
  startRunIfHeld();
  uint32_t JobFlags = Token::IsJob;
  if (selection::selectsName(Process.Given.Jobs, Name.view()))
    JobFlags |= Token::JobSelected;
  Token Parent = L.Top->Task;
  uint64_t Job = openJob();
  Token Task = makeTask(L, Origin, Parent, 0, Job, JobFlags);
  if (Task.task() && L.reserve(RecordRoom + Name.Size))
    Record(L.Records, Tag::Job).number(Task.task()).number(Job).text(Name);
  // A coroutine's job outlives the call that starts it.
  if (!(Origin.Flags & SiteCoroutine) && isJobOpen(Job))
    Flags |= FrameClosesJob;
  Frame *Slice = pushSlice(L, Task.withScopedStage(Parent.scopedStage()),
                           SliceStart::Call, Flags);
  if (!Slice)
    closeJob(Job);
  return Slice;
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

tasktrail_token __tasktrail_spawn(tasktrail_site *Handle,
                                  tasktrail_values Stage) noexcept {
  Hook L;
  return L ? spawnFrom(*L, Handle, Stage) : Token();
}

tasktrail_mark __tasktrail_enter(tasktrail_token Raw) noexcept {
  Hook L;
  if (!L)
    return 0;
  Token Task = Raw;
  if (TASKTRAIL_UNLIKELY(!Task.stage()))
    return L->markOf(pushResumption(*L, Task, 0));
  if (!L->push())
    return 0;
  beginSlice(*L, Task, SliceStart::Call, 0);
  return L->markOf(L->Top);
}

tasktrail_mark __tasktrail_resume(tasktrail_token Task) noexcept {
  Hook L;
  return L ? L->markOf(pushResumption(*L, Task, 0)) : 0;
}

void __tasktrail_leave(tasktrail_mark Mark) noexcept {
  if (Hook L; L && Mark)
    leaveTo(*L, Mark);
}

tasktrail_token __tasktrail_current() noexcept {
  Hook L;
  return L ? L->Top->Task : Token();
}

tasktrail_mark __tasktrail_job(tasktrail_site *Handle,
                               tasktrail_values Values) noexcept {
  Hook L;
  if (!L)
    return 0;
  const Text &Name = L->Values.take(Values).Joined;
  Site *Origin = resolveSite(Handle);
  return Origin && !isPaused() ? L->markOf(enterJob(*L, *Origin, Name, 0)) : 0;
}
