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

/// Gives the task its number. The lane has one to give, and room in the log.
[[gnu::always_inline]] static inline Token logSpawn(Lane &L, const Site &Origin,
                                                    uint64_t Parent, Token Task,
                                                    uint64_t Now) {
  uint64_t Number = L.NextTask++;
  Previous &Last = L.Records.Last;
  unsigned Fields = (Number != Last.Task + 1 ? SpawnTask : 0) |
                    (Parent != Last.Parent ? SpawnParent : 0) |
                    (Task.job() != Last.Job ? SpawnJob : 0) |
                    (Origin.Number != Last.Site ? SpawnSite : 0) |
                    (Task.stage() != Last.Stage ? SpawnStage : 0) |
                    (Task.is(Token::Profiled) ? SpawnProfiled : 0);
  Record Out(L.Records,
             static_cast<Tag>(static_cast<unsigned>(Tag::Spawn) | Fields));
  Out.time(Now);
  if (TASKTRAIL_UNLIKELY(Fields)) {
    if (Fields & SpawnTask)
      Out.difference(Number, Last.Task);
    if (Fields & SpawnParent)
      Out.difference(Parent, Last.Parent);
    if (Fields & SpawnJob)
      Out.difference(Task.job(), Last.Job);
    if (Fields & SpawnSite)
      Out.number(Last.Site = Origin.Number);
    if (Fields & SpawnStage)
      Out.number(Last.Stage = Task.stage());
  }
  Last.Task = Number;
  return Task.withNumber(Number);
}

/// A task with no number yet. Stage is 0 unless the spawn names one, and the
/// result's is 0 if the site has yet to be given its own.
[[gnu::always_inline]] static inline Token
describeTask(const Site &Origin, Token Parent, uint32_t Stage, uint64_t Job,
             uint32_t Flags) {
  if (!Stage)
    Stage = Parent.scopedStage();
  if (!Stage && Parent.is(Token::NamedStage))
    Stage = Parent.stage();
  if (Stage)
    return {0, Stage, Job, Flags | Token::NamedStage};
  return {0, Origin.OwnStage.load(std::memory_order_acquire), Job, Flags};
}

/// Makes a task in the given job. Flags say what is known of the job.
static Token makeTask(Lane &L, Site &Origin, Token Parent, uint32_t Named,
                      uint64_t Job, uint32_t Flags) {
  Token Task = describeTask(Origin, Parent, Named, Job, Flags);
  uint32_t Stage = Task.stage() ? Task.stage() : nameStageAfter(Origin);
  Flags = Task.flags();
  StageTotals &Share = L.share(Stage);
  ++Share.Spawned;
  if (Process.Profiling) {
    bool Inherits =
        !Named && !Parent.scopedStage() && Parent.is(Token::NamedStage);
    // Were a job to follow its parent, `jobs` could not choose between jobs.
    bool Follows =
        Inherits && !(Flags & Token::IsJob && !Process.Given.Jobs.empty());
    if (Follows ? Parent.is(Token::Profiled)
                : chooseForProfiling(Stage, Flags & Token::JobSelected)) {
      Flags |= Token::Profiled;
      ++Share.Profiled;
    }
  }

  Task = {0, Stage, Job, Flags};
  if (!Process.Tracing &&
      !(Flags & (Token::Profiled | Token::IsJob) && Process.Logging))
    return Task;
  if (!L.Records.reserve(RecordRoom) || !logSite(Origin)) {
    ++Share.Dropped;
    return Task;
  }
  if (L.NextTask == L.EndOfTasks)
    L.takeTaskBlock();
  return logSpawn(L, Origin, Parent.task(), Task, L.now());
}

/// spawnTask, for tryQuickly, where the spawn names no stage.
[[gnu::always_inline]] static inline bool trySpawn(Lane &L, const Site *Origin,
                                                   Token &Task) {
  if (TASKTRAIL_UNLIKELY(!Origin || Origin->Flags & SiteWorker ||
                         L.Top->Flags & FrameInThrough))
    return false;
  Token Parent = L.Top->Task;
  Task = describeTask(*Origin, Parent, 0, Parent.job(),
                      Parent.flags() & Token::JobSelected);
  StageTotals *Share = L.Shares[Task.stage()];
  if (TASKTRAIL_UNLIKELY(!Task.stage() || !Share))
    return false;
  if (Process.Profiling &&
      (Parent.is(Token::Profiled) ||
       stageByNumber(Task.stage()).mayChoose(Task.is(Token::JobSelected))))
    return false;
  bool Logged = Process.Tracing;
  if (Logged &&
      TASKTRAIL_UNLIKELY(!L.Records.hasRoom(RecordRoom) ||
                         !Origin->isLogged() || L.NextTask == L.EndOfTasks))
    return false;
  ++Share->Spawned;
  if (Logged)
    Task = logSpawn(L, *Origin, Parent.task(), Task, L.now(readCycles()));
  return true;
}

Token spawnTask(Lane &L, tasktrail_site *Handle, tasktrail_values Values) {
  const Text &Name = L.Values.take(Values).Joined;
  Site *Origin = siteToRecord(Handle);
  if (TASKTRAIL_UNLIKELY(!Origin))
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

[[gnu::noinline]] static tasktrail_token spawn(tasktrail_site *Handle,
                                               tasktrail_values Stage) {
  Hook L;
  return L ? spawnTask(*L, Handle, Stage) : Token();
}

tasktrail_token __tasktrail_spawn(tasktrail_site *Handle,
                                  tasktrail_values Stage) noexcept {
  Token Task;
  if (!Stage &&
      tryQuickly([&](Lane &L) { return trySpawn(L, knownSite(Handle), Task); }))
    return Task;
  return spawn(Handle, Stage);
}

[[gnu::noinline]] static tasktrail_mark enter(Token Task) {
  Hook L;
  if (!L)
    return 0;
  return L->markOf(Task.stage() ? pushSlice(*L, Task, SliceStart::Call, 0)
                                : pushResumption(*L, Task, 0));
}

tasktrail_mark __tasktrail_enter(tasktrail_token Task) noexcept {
  tasktrail_mark Mark = 0;
  if (tryQuickly([&](Lane &L) {
        Mark = L.depth() + 1;
        return tryPushSlice(L, Task, SliceStart::Call, 0);
      }))
    return Mark;
  return enter(Task);
}

tasktrail_mark __tasktrail_resume(tasktrail_token Task) noexcept {
  Hook L;
  return L ? L->markOf(pushResumption(*L, Task, 0)) : 0;
}

[[gnu::noinline]] static void leave(tasktrail_mark Mark) {
  if (Hook L; L && Mark)
    popTo(*L, Mark);
}

void __tasktrail_leave(tasktrail_mark Mark) noexcept {
  if (!tryQuickly([&](Lane &L) {
        return Mark && L.depth() == Mark && tryPopSlice(L, 0);
      }))
    leave(Mark);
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
  Site *Origin = siteToRecord(Handle);
  return Origin ? L->markOf(enterJob(*L, *Origin, Name, 0)) : 0;
}
