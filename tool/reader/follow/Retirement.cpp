// The half of LiveJobs that decides what is done, and delivers it.
//
// No record marks the end of a job. But each round reads the rows and then the
// records, so work that was alive when the rows were read either has a row, or
// is pending, or has a record in this round. A job with none of these is done.
// A long round does not wait for the next: it has looked ahead, and knows which
// jobs have no more records in it.
//
// A job's tasks stay until it goes, as a callable may be called again. Only a
// job with very many lets go of them one by one.

#include "reader/Caveat.h"
#include "reader/follow/LiveJobs.h"
#include "reader/native/LaneRecords.h"
#include "support/Excess.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using records::WorkState;

/// A task that has not run by then is taken to have been dropped.
constexpr uint64_t PendingForNs = 60 * selection::NsPerSecond;
constexpr size_t MostParkedJobs = 100000, MostKeptTasks = 1024;

/// Where records are missing, the end of a slice may be among them.
bool LiveJobs::isOpen(const TaskState &Task) const {
  return Task.Open && Task.EnteredAt > LostUntil;
}

bool LiveJobs::isPending(const TaskState &Task) const {
  return Task.HasSpawn && !Task.Slices && !Task.Open &&
         Task.Spawned.Ticks > LostUntil;
}

bool LiveJobs::isDropped(uint64_t SinceTicks) const {
  return Now > SinceTicks && File.nanoseconds(Now - SinceTicks) >= PendingForNs;
}

WorkState LiveJobs::stateOf(const JobState &Job) const {
  WorkState State = Rows->stateOfJob(Job.Number);
  if (State != WorkState::Done)
    return State;
  for (const auto &[Number, Task] : Job.Tasks) {
    if (isOpen(Task))
      return WorkState::Running;
    if (isPending(Task))
      State = WorkState::Pending;
  }
  return State;
}

void LiveJobs::releaseIfSlow(JobState &Job, uint64_t UntilNs, bool CutShort) {
  if (!SlowerThanNs || Job.Slow || !Job.Named ||
      !Into.Chosen->isSlow(*Names.Proc, {File.timeOf(Job.Begin), UntilNs},
                           CutShort))
    return;
  Job.Slow = true;
  for (const auto &Deliver : std::exchange(Job.Held, {}))
    Deliver();
  Job.Texts.clear();
}

void LiveJobs::describeTask(uint64_t Number, TaskState &Sums, bool AtEnd) {
  if (!Sums.HasSpawn)
    Sums.Spawned = {Sums.Slices ? Sums.FirstBegin : Sums.LastSeen, Number};
  const SiteEntry *At = Names.site(Sums.Spawned.Site);
  static_cast<records::Spawn &>(Whole) = {
      {Names.Proc, Names.task(Number), nullptr,
       File.timeOf(Sums.Spawned.Ticks)},
      Names.task(Sums.Worker ? 0 : Sums.Spawned.Parent),
      At,
      Names.stage(Sums.Spawned.Stage),
      Sums.SpawnThread,
      Sums.Spawned.Profiled};
  Whole.Threads = Sums.Threads.size();
  Whole.Worker = Sums.Worker || (At && At->Flags & SiteWorker);
  fillFigures(Whole, Sums, Sums.More.get(), File, AtEnd ? Rows : nullptr);
  if (Whole.State == WorkState::Done && isPending(Sums))
    Whole.State = WorkState::Pending;
}

void LiveJobs::deliverTask(JobState &Job, uint64_t Number, TaskState &Sums,
                           bool AtEnd) {
  describeTask(Number, Sums, AtEnd);
  Whole.Job = Job.Named ? &Job.Ref : nullptr;
  // Otherwise it has been counted, and its callable was called again.
  Job.Sum.Tasks += Sums.HasSpawn || Job.Begin <= LostUntil;
  Job.Sum.RunNs += Whole.RunNs;
  Job.Sum.BlockedNs += Whole.BlockedNs;
  Job.Sum.Running |= Whole.Running;
  Job.Sum.State = std::min(Job.Sum.State, Whole.State);
  Job.Sum.Failed |= Whole.Failed && Whole.isJob();
  if (Whole.Slices)
    Job.EndNs = std::max(Job.EndNs, Whole.TimeNs + Whole.WallNs);
  if (const SiteEntry *At = Names.site(Sums.Spawned.Site);
      At && At->Flags & SiteThread && !Job.Late)
    if (auto Own = Job.Tasks.find(Job.OwnTask);
        Own != Job.Tasks.end() && Own->second.LastEnd < Sums.LastEnd)
      Job.Late = std::make_unique<LateTime>(Aside);
  if (Job.Late)
    Job.Late->addTask(Job.Number, Whole);
  if (!WantsTasks || (SlowerThanNs && !Job.Slow))
    return;

  Tasks(Whole);
  if (SumsStages && Into.Chosen->keeps(Whole)) {
    records::StageTotals &Sum = SelectedStages[Whole.In];
    ++Sum.Spawned;
    Sum.RunNs += Whole.RunNs;
    Sum.CompileNs += Whole.CompileNs;
  }
  deliverSlices(Sums);
}

/// Whole must describe the task.
void LiveJobs::deliverSlices(TaskState &Sums) {
  llvm::sort(Sums.Kept, [](const KeptSlice &A, const KeptSlice &B) {
    return A.Begin < B.Begin;
  });
  for (const KeptSlice &Each : Sums.Kept)
    Slices({{Names.Proc, Whole.id(), Whole.Job, File.timeOf(Each.Begin)},
            &Whole,
            Each.Thread,
            File.nanoseconds(Each.End - Each.Begin),
            File.nanoseconds(Each.run()),
            Each.Running});
  Sums.Kept.clear();
}

/// A job that lacks records is of use only if its end is known, and is not in
/// the stretch that lacks them.
bool LiveJobs::isWorthGiving(const JobState &Job, uint64_t EndNs,
                             bool Unfinished) {
  if (!Job.Named && Job.Number >= FirstGiven)
    Aside.channel<Caveat>()(
        {Names.Proc, "work_after_done",
         "a job had more work after it was given, as when a callable is called "
         "again or waits for over a minute; that work is in no job's figures",
         "", "jobs.*_ns jobs.tasks"});
  if (!Job.Named)
    return false;
  if (Job.Begin > LostUntil) {
    FirstGiven = std::min(FirstGiven, Job.Number);
    return true;
  }
  auto Own = Job.Tasks.find(Job.OwnTask);
  if (Unfinished || Own == Job.Tasks.end() || !Own->second.Slices)
    return Unfinished;
  if (LostUntil == UINT64_MAX || EndNs > File.timeOf(LostUntil))
    return true;
  return Job.LastSeen <= LostFrom &&
         all_of(make_second_range(Job.Tasks), [](const TaskState &Task) {
           return Task.HasSpawn && Task.Slices && !Task.Open;
         });
}

void LiveJobs::deliverJob(JobState &Job, bool AtEnd) {
  WorkState ByRows = AtEnd ? Rows->stateOfJob(Job.Number) : WorkState::Done;
  uint64_t EndNs = ByRows == WorkState::Done ? 0 : Rows->EndNs;
  for (const auto &[Number, Task] : Job.Tasks)
    EndNs = std::max(EndNs, File.timeOf(Task.LastEnd));
  Job.EndNs = std::max(Job.EndNs, EndNs);
  Job.Named = isWorthGiving(Job, Job.EndNs, ByRows != WorkState::Done);
  releaseIfSlow(Job, Job.EndNs);
  // The job's own task is last, so that it is there to compare threads with.
  for (bool Own : {false, true})
    for (auto &[Number, Task] : Job.Tasks)
      if ((Number == Job.OwnTask) == Own)
        deliverTask(Job, Number, Task, AtEnd);
  if (!Job.Named)
    return;

  records::Job &Given = Job.Sum;
  static_cast<records::Record &>(Given) = {Names.Proc, Job.Ref.Task, &Job.Ref,
                                           File.timeOf(Job.Begin)};
  Given.At = Names.site(Job.Site);
  Given.State = std::min(Given.State, ByRows);
  Given.WallNs = excess(Job.EndNs, Given.TimeNs);
  Given.RunNs = std::max(Given.RunNs, Given.CompileNs + Given.CompileWaitNs);
  if (Job.Counters)
    Given.Counters = std::move(Job.Counters->Sums);
  if (Job.Late) {
    Job.Late->finishJob(Job.Number, Given);
    Job.Late->report(Names.Proc);
  }
  Jobs(Given);
}

void LiveJobs::forget(JobList &From, JobList::iterator Job) {
  LiveTasks -= Job->Tasks.size();
  ByNumber.erase(Job->Number);
  From.erase(Job);
}

static bool isPast(const DenseMap<uint64_t, uint64_t> &Uses, uint64_t Number,
                   uint64_t LastSeen, const LastUses &Ahead) {
  return std::max(LastSeen, Uses.lookup(Number / LastUses::PerPage)) <
         Ahead.ReadUntil;
}

void LiveJobs::sweepTasks(JobState &Job, const LastUses *Ahead) {
  for (auto Next = Job.Tasks.begin(); Next != Job.Tasks.end();) {
    auto Each = Next++;
    auto &[Number, Task] = *Each;
    bool Quiet = Ahead ? isPast(Ahead->OfTasks, Number, Task.LastSeen, *Ahead)
                       : Task.Round != Round;
    if (!Quiet || Number == Job.OwnTask || isOpen(Task) ||
        (isPending(Task) && !isDropped(Task.LastSeen)) ||
        Rows->stateOfTask(Number) != WorkState::Done)
      continue;
    deliverTask(Job, Number, Task, /*AtEnd=*/false);
    Job.Tasks.erase(Each);
    --LiveTasks;
  }
}

void LiveJobs::sweep(uint64_t NowTicks, const LastUses *Ahead) {
  Now = NowTicks;
  for (auto Next = Watched.begin(); Next != Watched.end();) {
    auto Each = Next++;
    JobState &Job = *Each;
    bool Quiet = Ahead ? isPast(Ahead->OfJobs, Job.Number, Job.LastSeen, *Ahead)
                       : Job.Round != Round;
    WorkState State = Quiet ? stateOf(Job) : WorkState::Running;
    if (State == WorkState::Done) {
      deliverJob(Job, /*AtEnd=*/false);
      forget(Watched, Each);
      continue;
    }
    // A pending job's wall time stands still.
    bool Lasting = Quiet && State != WorkState::Pending;
    releaseIfSlow(
        Job, File.timeOf(Lasting ? std::max(LastTicks, Now) : Job.LastSeen));
    if (Job.Tasks.size() > MostKeptTasks &&
        (!WantsTasks || !SlowerThanNs || Job.Slow || !Job.Named))
      sweepTasks(Job, Ahead);
    if (State == WorkState::Pending) {
      Job.Parked = true;
      Parked.splice(Parked.end(), Watched, Each);
    }
  }
  sweepTasks(NoJob, Ahead);
  while (Parked.size() > MostParkedJobs ||
         (!Parked.empty() && isDropped(Parked.front().LastSeen))) {
    deliverJob(Parked.front(), /*AtEnd=*/false);
    forget(Parked, Parked.begin());
  }
}

void LiveJobs::finish(const OpenWork &AtEnd, uint64_t EndTicks) {
  Rows = &AtEnd;
  Watched.splice(Watched.begin(), Parked);
  for (JobState &Each : Watched)
    Each.Parked = false;
  auto ExtendSlicesWithoutRows = [&](JobState &Job) {
    for (auto &[Number, Task] : Job.Tasks)
      if (isOpen(Task)) {
        On = Task.EnteredOn;
        addSlice({Number, Job.Number, Task.EnteredAt,
                  std::max(EndTicks, Task.EnteredAt)},
                 /*Running=*/true);
      }
  };
  for (JobState &Each : Watched)
    if (stateOf(Each) < WorkState::Pending)
      releaseIfSlow(Each, AtEnd.EndNs, !Names.Proc->isEndKnown());
  AtEnd.deliverWaits(Names, Into, [&](uint64_t Job) {
    auto Found = ByNumber.find(Job);
    return !SlowerThanNs || (Found != ByNumber.end() && Found->second->Slow);
  });
  for (auto Next = Watched.begin(); Next != Watched.end();) {
    auto Each = Next++;
    ExtendSlicesWithoutRows(*Each);
    deliverJob(*Each, /*AtEnd=*/true);
    // The others are kept for the last Moment.
    if (!Each->Named || Each->Sum.State == WorkState::Done)
      forget(Watched, Each);
  }
  ExtendSlicesWithoutRows(NoJob);
  deliverJob(NoJob, /*AtEnd=*/true);
}

void LiveJobs::describe(Moment &Now) const {
  DenseMap<uint64_t, const records::Site *> Places;
  for (const format::CoroutineRow &Row : Rows->Coroutines)
    if (const SiteEntry *At = Names.site(Row.Site))
      Places[Row.job()] = At;
  for (const OpenWork::Activity &Each : Rows->Activities)
    if (!Each.Inside.empty())
      Places[Each.Job] = Each.Inside.back().At;
  for (const JobList *List : {&Parked, &Watched})
    for (const JobState &Job : *List) {
      WorkState State = stateOf(Job);
      uint64_t AgeNs = excess(Now.TimeNs, File.timeOf(Job.Begin));
      if (Job.Named && State != WorkState::Done &&
          (Job.Slow || AgeNs >= SlowerThanNs.value_or(0)) &&
          (!Into.Chosen || Into.Chosen->keepsJob(&Job.Ref)))
        Now.Unfinished.push_back(
            {&Job.Ref, State, AgeNs, Places.lookup(Job.Number)});
    }
  for (const auto &[In, Sum] : SelectedStages) {
    Now.Stages.push_back(Sum);
    Now.Stages.back().Proc = Names.Proc;
    Now.Stages.back().In = In;
  }
}
