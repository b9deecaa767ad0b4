// The half of LiveJobs that takes records in. Retirement.cpp has the other.

#include "reader/follow/LiveJobs.h"
#include "reader/Caveat.h"
#include "reader/native/LaneRecords.h"
#include "reader/native/Rows.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

LiveJobs::LiveJobs(ChunkFile &File, Catalog &Names, Sink &Into, Sink &Aside)
    : File(File), Names(Names), Into(Into), Aside(Aside),
      Jobs(Into.channel<records::Job>()), Tasks(Into.channel<records::Task>()),
      Slices(Into.channel<records::Slice>()),
      Translate(File, Names, nullptr, Into),
      Translating(wantsLaneRecords(Into)),
      SumsStages(Into.Chosen && Into.wants<Moment>()),
      WantsTasks(Tasks || Slices || SumsStages),
      SlowerThanNs(Into.Chosen ? Into.Chosen->SlowerThanNs : std::nullopt) {
  Names.Jobs.Followed = [this](uint64_t Number) -> const records::JobRef * {
    auto Found = ByNumber.find(Number);
    return Found != ByNumber.end() && Found->second->Named ? &Found->second->Ref
                                                           : nullptr;
  };
}

void LiveJobs::beginRound(const OpenWork &Read) {
  Rows = &Read;
  ++Round;
  if (LostUntil)
    adoptOldJobs();
}

void LiveJobs::noteLoss(uint64_t UntilTicks) {
  if (LastTicks > LostUntil)
    LostFrom = LastTicks;
  LostUntil = std::max(LostUntil, UntilTicks);
  FirstGiven = UINT64_MAX;
  for (JobState &Each : Parked)
    Each.Parked = false;
  Watched.splice(Watched.begin(), Parked);
}

/// A job that is still open has a row, even if its records are gone.
void LiveJobs::adoptOldJobs() {
  forEachRow<format::JobRow>(File, [&](const format::JobRow &Row, uint32_t) {
    if (!Row.Job || (Row.Job | Row.Task) >> 62 || Row.Site >> 31 ||
        Row.StartTicks > LostUntil || Names.Jobs.find(Row.Job))
      return true;
    JobState &Job = touch(Row.Job);
    Job.OwnTask = Row.Task;
    Job.Site = Row.Site;
    Job.Begin = Row.StartTicks;
    Job.Name = nameIn(Row);
    name(Job);
    return true;
  });
}

void LiveJobs::warnOfParts() {
  if (!std::exchange(WarnedOfParts, true))
    Aside.channel<Caveat>()(
        {Names.Proc, "parts_not_joined",
         "a job goes on in another process, or in a call that is `part-of` it; "
         "a follower leaves that work out of the job, and a later read does "
         "not",
         "", "jobs.*_ns jobs.tasks *.job"});
}

LiveJobs::JobState &LiveJobs::touch(uint64_t Number) {
  if (Number && Number < File.header().FirstJob &&
      File.header().Identity.ParentId)
    warnOfParts();
  if (Number < std::max<uint64_t>(File.header().FirstJob, 1))
    return NoJob;
  auto [Found, Added] = ByNumber.try_emplace(Number);
  if (Added)
    Found->second = Watched.emplace(Watched.end());
  JobState &Job = *Found->second;
  if (std::exchange(Job.Parked, false))
    Watched.splice(Watched.end(), Parked, Found->second);
  Job.Number = Number;
  Job.Round = Round;
  Job.LastSeen = LastTicks;
  return Job;
}

LiveJobs::TaskState *LiveJobs::touch(uint64_t Number, JobState &In) {
  if (!Names.task(Number) || (!In.Number && (!WantsTasks || SlowerThanNs)))
    return nullptr;
  auto [Found, Added] = In.Tasks.try_emplace(Number);
  LiveTasks += Added;
  Found->second.Round = Round;
  Found->second.LastSeen = LastTicks;
  return &Found->second;
}

bool LiveJobs::knows(uint64_t Task, uint64_t Job) const {
  return ByNumber.contains(Job) || NoJob.Tasks.count(Task);
}

void LiveJobs::name(JobState &Of) {
  Of.Named = true;
  Of.Ref = Names.Jobs.describe(Of.Number, Of.OwnTask, Of.Site, Of.Name,
                               Of.Group, Of.Trace);
}

void LiveJobs::add(const stored::Job &Read) {
  ++Counts.Jobs;
  JobState &Job = touch(Read.Job);
  if (!Job.Number)
    return;
  Job.OwnTask = Read.Task;
  Job.Site = Read.Site;
  Job.Begin = Read.Ticks;
  Job.Name = Read.Name.marked();
  if (!Read.Group.Null)
    Job.Group = Read.Group.marked();
  Job.Trace = Read.Trace.Bytes;
  name(Job);
}

void LiveJobs::add(const stored::JobDetail &Read) {
  if (Read.PartOf)
    warnOfParts();
  JobState &Job = touch(Read.Job);
  if (!Job.Named)
    return;
  if (!Read.Name.Null)
    Job.Name = Read.Name.marked();
  if (!Read.Group.Null)
    Job.Group = Read.Group.marked();
  name(Job);
}

void LiveJobs::add(const stored::Spawn &Read) {
  ++Counts.Tasks;
  if (TaskState *Task = touch(Read.Task, touch(Read.Job))) {
    Task->Spawned = Read;
    Task->SpawnThread = On.System;
    Task->HasSpawn = true;
  }
}

void LiveJobs::add(const stored::Enter &Read) {
  if (TaskState *Task = touch(Read.Task, touch(Read.Job))) {
    Task->Open = isOpen(*Task) ? Task->Open + 1 : 1;
    Task->EnteredAt = Read.Ticks;
    Task->EnteredOn = On;
  }
}

void LiveJobs::addSlice(const stored::Slice &Read, bool Running) {
  JobState &Job = touch(Read.Job);
  TaskState *Task = touch(Read.Task, Job);
  if (!Task)
    return;
  Task->Open -= Task->Open != 0;
  Task->addSlice(Read, Running);
  if (!is_contained(Task->Threads, On.Number))
    Task->Threads.push_back(On.Number);
  if (Slices)
    Task->Kept.push_back({Read, On.System, Running});
  // A coroutine may live as long as its process.
  constexpr size_t MostKeptSlices = 4096;
  if (Task->Kept.size() >= MostKeptSlices && (!SlowerThanNs || Job.Slow)) {
    describeTask(Read.Task, *Task, /*AtEnd=*/false);
    Whole.Job = Job.Named ? &Job.Ref : nullptr;
    deliverSlices(*Task);
  }
}

bool LiveJobs::addOpenSlice(const OpenSlice &Open) {
  // The program may have begun it after its records were read.
  if (Open.Job >= File.header().FirstJob && !ByNumber.contains(Open.Job))
    return false;
  const TaskState *Task = touch(Open.Task, touch(Open.Job));
  if (Task && !Task->Open && Task->Slices && Task->LastEnd >= Open.Begin)
    return false;
  On = Open.On;
  addSlice(Open, /*Running=*/true);
  return true;
}

void LiveJobs::charge(uint64_t Task, uint64_t Job, uint64_t End,
                      const records::Times &Added) {
  JobState &To = touch(Job);
  addCompiles(To.Sum, Added);
  To.EndNs = std::max(To.EndNs, File.timeOf(End));
  if (TaskState *Numbered = touch(Task, To))
    addCompiles(Numbered->more().Compiles, Added);
  else // Of a task that is only counted, this much of the run time is known.
    To.Sum.RunNs += Added.CompileNs + Added.CompileWaitNs;
}

void LiveJobs::chargeCompile(const stored::Compile &Read) {
  ++Counts.Compiles;
  charge(Read.Task, Read.Job, Read.End, timesOf(File, Read));
}

void LiveJobs::add(const stored::Compile &Read) {
  chargeCompile(Read);
  pass(Read);
}

void LiveJobs::addOpenCompile(const OpenCompile &Open) {
  if (Open.Job >= File.header().FirstJob && !ByNumber.contains(Open.Job))
    return;
  chargeCompile(Open);
  auto Deliver = [this, Open] {
    Translate.deliverCompile(Open, Open.On.System, /*Running=*/true);
  };
  JobState &Of = touch(Open.Job);
  if (!SlowerThanNs || Of.Slow)
    Deliver();
  else if (Of.Number)
    Of.Held.emplace_back(Deliver);
}

void LiveJobs::add(const stored::CompileWait &Read) {
  charge(Read.Task, Read.Job, Read.End, timesOf(File, Read));
  pass(Read);
}

void LiveJobs::add(const stored::Wait &Read) {
  if (TaskState *Task = touch(Read.Task, touch(Read.Job)))
    Task->more().BlockedTicks += Read.Own;
  pass(Read);
}

void LiveJobs::add(const stored::Usage &Read) {
  if (TaskState *Task = touch(Read.Task, touch(Read.Job)))
    addUsage(Task->more().Used, usageOf(Read));
}

void LiveJobs::add(const stored::Count &Read) {
  addCount(Read.Task, Read.Job, Names.counter(Read.Name), Read.Amount);
}

void LiveJobs::addCount(uint64_t Task, uint64_t Job,
                        const std::string_view &Name, uint64_t Amount) {
  JobState &To = touch(Job);
  if (TaskState *Numbered = touch(Task, To); Numbered && Tasks)
    Numbered->more().Counters.add(Name, Amount);
  if (!To.Counters)
    To.Counters = std::make_unique<CounterSums>();
  To.Counters->add(Name, Amount);
}

void LiveJobs::add(const stored::Failure &Read) {
  if (TaskState *Task = touch(Read.Task, touch(Read.Job)))
    Task->Failed = true;
}

/// The job gives back all that it was charged for the thread.
void LiveJobs::add(const stored::Worker &Read) {
  JobState &From = touch(Read.Job);
  auto Thread = From.Tasks.extract(Read.Task);
  if (!Thread)
    return;
  --LiveTasks;
  if (const RareSums *More = Thread.mapped().More.get()) {
    const records::Times &Of = More->Compiles;
    addCompiles(From.Sum, {0, 0, -Of.CompileNs, -Of.CompileCount,
                           -Of.RecompileNs, -Of.CompileWaitNs});
  }
  Thread.mapped().Worker = true;
  if (TaskState *Kept = touch(Read.Task, NoJob))
    *Kept = std::move(Thread.mapped());
}
