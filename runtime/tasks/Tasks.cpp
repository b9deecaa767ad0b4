// The general way to spawn, which also names stages and chooses tasks to
// profile.

#include "tasks/Tasks.h"
#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "profiling/Selection.h"
#include "tasks/Jobs.h"
#include "tasks/Slices.h"
#include "tasks/Through.h"
#include "tasks/Traces.h"
#include "tasks/Until.h"

namespace tasktrail::rt {

[[gnu::noinline]] Token logSpawn(Lane &L, const Site &Origin, uint64_t Parent,
                                 Token Task, uint64_t Now) {
  using namespace format;
  TASKTRAIL_ASSERT(L.NextTask != L.EndOfTasks);
  uint64_t Number = L.NextTask++;
  Previous &Last = L.Records.Last;
  RecordWriter Out(L.Records,
                   TagSpawn | (Task.is(Token::Profiled) ? SpawnProfiled : 0));
  Out.time(Now);
  if (TASKTRAIL_UNLIKELY(Number != Last.Spawned + 1))
    Out.flag(SpawnTask).difference(Number, Last.Spawned);
  if (TASKTRAIL_UNLIKELY(Parent != Last.Parent))
    Out.flag(SpawnParent).next(Parent, Last.Parent);
  if (Task.job() != Last.Job)
    Out.flag(SpawnJob).nextJob(Task.job());
  if (TASKTRAIL_UNLIKELY(Origin.Number != Last.Site))
    Out.flag(SpawnSite).number(Last.Site = Origin.Number);
  if (Task.stage() != Last.Stage)
    Out.flag(SpawnStage).number(Last.Stage = Task.stage());
  Last.Spawned = Number;
  return Task.withNumber(Number);
}

TASKTRAIL_SAVES_REGISTERS void logSliceStart(OpenChunk &To, uint64_t Task,
                                             uint64_t Job, SliceStart How,
                                             uint64_t Now) {
  using namespace format;
  Previous &Last = To.Last;
  bool IsNext = How == SliceStart::Call && Task == Last.Task + 1;
  unsigned Tag = IsNext                    ? TagEnterNext
                 : How == SliceStart::Call ? TagEnter
                                           : TagResume;
  RecordWriter Out(To, Job == Last.Job ? Tag : Tag | TagOtherJob);
  Out.time(Now);
  if (Job != Last.Job)
    Out.nextJob(Job);
  if (!IsNext)
    Out.difference(Task, Last.Task);
  Last.Task = Task;
}

/// Makes a task in the given job. Flags say what is known of the job.
static Token makeTask(Lane &L, Site &Origin, Token Parent, uint32_t Named,
                      uint64_t Job, uint32_t Flags) {
  Token Task = describeTask(Origin, Parent, Named, Job, Flags);
  uint32_t Stage = Task.stage() ? Task.stage() : nameStageAfter(Origin);
  Flags = Task.flags();
  StageRow &Share = L.share(Stage);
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
  if (!L.Records.reserve(ShortRecordRoom) ||
      !(Origin.isLogged() || logSite(Origin))) {
    ++Share.Dropped;
    return Task;
  }
  if (L.NextTask == L.EndOfTasks)
    L.takeTaskBlock();
  return logSpawn(L, Origin, Parent.task(), Task, L.now());
}

TASKTRAIL_RARE Token spawnTask(Lane &L, tasktrail_site *Handle,
                               tasktrail_values Values, Token Earlier) {
  const Text &Name = L.Values.take(Values).Joined;
  Site *Origin = siteToRecord(Handle);
  if (TASKTRAIL_UNLIKELY(!Origin))
    return {};
  uint16_t SiteFlags = Origin->Flags;
  if (TASKTRAIL_UNLIKELY(L.Top->Flags & ScopeInThrough))
    if (const Scope *Helper = findThrough(L, *Origin)) {
      Origin = Helper->Origin;
      SiteFlags |= Origin->Flags;
    }
  Token Parent = Earlier.job() && !L.Top->Task.job() ? Earlier : L.Top->Task;
  if (SiteFlags & SiteWorker)
    Parent = {};
  uint32_t Flags = (Parent.flags() & Token::OfJob) |
                   (SiteFlags & SiteThread ? Token::StartsThread : 0) |
                   (SiteFlags & SiteCreatesCoroutine ? Token::Sliceless : 0);
  return makeTask(L, *Origin, Parent, Name.Size ? L.Stages.find(Name) : 0,
                  Parent.job(), Flags);
}

TASKTRAIL_RARE void showJob(Lane &L, JobSlot &Slot, const Site &Origin,
                            Token Task, const Text &Name) {
  JobRow *Row = L.Rows.findFreeJobRow();
  if (Row)
    fillJobRow(*Row, Slot, Origin.isLogged() ? Origin.Number : 0, Task,
               Task.task() ? L.LastTicks : L.now(), Name);
}

TASKTRAIL_RARE Scope *enterJob(Lane &L, Site &Origin, const Text &Name,
                               const Text &Group, const Text &TraceParent) {
  startRunIfBuffered();
  uint32_t JobFlags = Token::IsJob;
  if (!Process.Given.Jobs.empty() && isJobChosen(Name))
    JobFlags |= Token::JobSelected;
  if (Origin.Flags & SiteHasUntil)
    JobFlags |= Token::JobHasUntil;
  Token Parent = L.Top->Task;
  auto [Job, Slot] = openJob();
  if (!Slot)
    countLoss(Loss::TooManyJobs);
  Token Task = makeTask(L, Origin, Parent, 0, Job, JobFlags);
  LoggedText Logged(Name, Origin.Flags & SitePrivateLabel);
  format::TraceContext Caller;
  Text Trace = joinTrace(Task, Slot, Parent.job(), TraceParent, Caller);
  if (Task.task())
    L.write(record::Job{L.LastTicks, Task.task(), Job, Origin.Number,
                        Logged.Shown, Group, Trace});
  if (Origin.Flags & SiteHasUntil)
    rememberOutside(Job, Origin, Parent);
  if (Process.Logging && Slot)
    showJob(L, *Slot, Origin, Task, Logged.Shown);
  // A coroutine's job outlives the call that starts it.
  uint16_t Flags = !(Origin.Flags & SiteCoroutine) && Slot ? ScopeClosesJob : 0;
  Task = Task.withScopedStage(Parent.scopedStage());
  Scope *Slice = pushSlice(L, Task, SliceStart::Call, Flags);
  if (Slice)
    Slice->Origin = &Origin;
  else
    closeJob(Job);
  return Slice;
}

} // namespace tasktrail::rt
