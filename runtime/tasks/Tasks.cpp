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
  TASKTRAIL_ASSERT(L.NextTask != L.EndOfTasks);
  Task = Task.withNumber(L.NextTask++);
  RecordWriter Out(L.Records,
                   Task.is(Token::Profiled) ? format::SpawnProfiled : 0);
  encodeSpawn(Out, Origin.Number, Parent, Task, Now);
  return Task;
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

TASKTRAIL_RARE Token spawnInStage(Lane &L, tasktrail_site *Handle,
                                  uint32_t Named, Token Earlier) {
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
  L.HasStartedThread |= (SiteFlags & SiteThread) != 0;
  if (SiteFlags & SiteWorker)
    Parent = {};
  uint32_t Flags = (Parent.flags() & Token::OfJob) |
                   (SiteFlags & SiteThread ? Token::StartsThread : 0) |
                   (SiteFlags & SiteCreatesCoroutine ? Token::Sliceless : 0);
  return makeTask(L, *Origin, Parent, Named, Parent.job(), Flags);
}

TASKTRAIL_RARE Token spawnTask(Lane &L, tasktrail_site *Handle,
                               tasktrail_values Stage, Token Earlier) {
  const Text &Name = L.Values.take(Stage).Joined;
  return spawnInStage(L, Handle, Name.Size ? L.Stages.find(Name) : 0, Earlier);
}

TASKTRAIL_RARE void showJob(Lane &L, JobSlot &Slot, const Site &Origin,
                            Token Task, const Text &Name) {
  JobRow *Row = L.Rows.findFreeJobRow();
  if (!Row)
    return;
  nameJobRow(*Row, Name);
  Row->Site = Origin.isLogged() ? Origin.Number : 0;
  Row->Task = Task.task();
  Row->StartTicks = Task.task() ? L.LastTicks : L.now();
  Row->Holds = 1;
  __atomic_store_n(&Row->Job, Task.job(), __ATOMIC_RELEASE);
  Slot.Row = Row;
  Slot.RowGeneration = Process.LogGeneration;
}

TASKTRAIL_RARE Scope *enterJob(Lane &L, Site &Origin, const Text &Name,
                               const Text &Group, const Text &TraceParent) {
  startRunIfBuffered();
  uint32_t JobFlags = Token::IsJob | flagsOfJob(Origin);
  if (!Process.Given.Jobs.empty() && isJobChosen(Name))
    JobFlags |= Token::JobSelected;
  Token Parent = L.Top->Task;
  auto [Job, Slot] = openJob(L);
  if (!Slot)
    countLoss(Loss::TooManyJobs);
  Token Task = makeTask(L, Origin, Parent, 0, Job, JobFlags);
  LoggedText Logged(Name, Origin.Flags & SitePrivateLabel);
  if (Origin.isLogged() && !Process.Profiling &&
      !LoggedText::hides(Origin.Flags & SitePrivateLabel))
    Origin.QuickJobsIn.store(Process.LogGeneration, std::memory_order_release);
  format::TraceContext Caller;
  Text Trace = joinTrace(Task, Slot, Parent.job(), TraceParent, Caller);
  if (Task.task())
    L.write(record::Job{L.LastTicks, Task.task(), Job, Origin.Number,
                        Logged.Shown, Group, Trace});
  if (Origin.Flags & SiteHasUntil)
    rememberOutside(Job, Origin, Parent);
  if (Process.Logging && Slot)
    showJob(L, *Slot, Origin, Task, Logged.Shown);
  uint16_t Flags = Slot ? scopeFlagsOfJob(Origin) : 0;
  Task = Task.withScopedStage(Parent.scopedStage());
  Scope *Slice = pushSlice(L, Task, SliceStart::Call, Flags);
  if (Slice)
    Slice->Origin = &Origin;
  else
    closeJob(&L, Job);
  return Slice;
}

} // namespace tasktrail::rt
