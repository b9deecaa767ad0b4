// Nothing in a log marks a task's end, and its records lie in any lanes, in any
// order. But the survey knows the last chunk that concerns each page of task
// numbers, so a page is delivered and freed once that chunk has been read.
// Memory therefore follows the tasks in flight, not the length of the log.
//
// Finished pages wait in a short queue, lowest first. A log of up to 65,536
// tasks thus comes out in order of number, and a longer one nearly so.

#include "reader/native/Assembly.h"
#include "reader/native/LaneRecords.h"
#include "llvm/ADT/DenseSet.h"
#include <queue>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

namespace {

constexpr size_t QueuedPages = 1024;

/// What few tasks have.
struct Extras {
  records::Times Compiles;
  records::Usage Used;
  std::vector<records::Counter> Counters;
  /// Those after the first.
  SmallDenseSet<uint64_t, 4> Threads;
};

struct Partial {
  lane::Spawn Spawned;
  uint64_t FirstBegin = UINT64_MAX, LastEnd = 0, Run = 0, Slices = 0;
  uint64_t FirstThread = 0;
  std::unique_ptr<Extras> More;
  uint32_t SpawnThread = 0;
  bool Seen = false, HasSpawn = false, Running = false;

  Extras &more() {
    if (!More)
      More = std::make_unique<Extras>();
    return *More;
  }
};

struct KeptSlice : lane::Slice {
  uint32_t Thread;
  bool Running;
};

struct Page {
  uint64_t Number = 0;
  Partial Tasks[TasksPerPage];
  /// Only if slices are wanted.
  std::vector<KeptSlice> Slices;
};

struct JobSum {
  records::Job Sum;
  uint64_t BeginNs = UINT64_MAX, EndNs = 0;
};

/// Wraps around, as the program's own sum did.
void addCounter(std::vector<records::Counter> &To, records::Counter Added) {
  for (records::Counter &Each : To)
    if (Each.Name.data() == Added.Name.data()) {
      Each.Amount = int64_t(uint64_t(Each.Amount) + uint64_t(Added.Amount));
      return;
    }
  To.push_back(Added);
}

void addCompiles(records::Times &To, const records::Times &Added) {
  To.CompileNs += Added.CompileNs;
  To.CompileCount += Added.CompileCount;
  To.RecompileNs += Added.RecompileNs;
  To.CompileWaitNs += Added.CompileWaitNs;
}

class Assembler : public lane::Visitor {
public:
  Assembler(ChunkFile &File, Catalog &Names, const Survey &Known, Sink &Into)
      : File(File), Names(Names), Known(Known),
        Tasks(Into.channel<records::Task>()),
        Slices(Into.channel<records::Slice>()),
        Jobs(Into.channel<records::Job>()) {}

  void run();

  using Visitor::visit;
  void visit(const lane::Thread &Read) { On = Read; }
  void visit(const lane::Slice &Read) { addSlice(Read, /*Running=*/false); }
  void visit(const lane::Spawn &Read) {
    if (Partial *Task = find(Read.Task)) {
      Task->Spawned = Read;
      Task->SpawnThread = On.System;
      Task->HasSpawn = true;
    }
  }
  void visit(const lane::Compile &Read) {
    records::Times Added;
    Added.CompileCount = 1;
    Added.CompileNs = File.nanoseconds(Read.Own);
    Added.RecompileNs = Read.Recompile ? Added.CompileNs : 0;
    charge(Read.Task, Read.Job, Read.End, Added);
  }
  void visit(const lane::CompileWait &Read) {
    records::Times Added;
    Added.CompileWaitNs = File.nanoseconds(Read.Waited);
    charge(Read.Task, Read.Job, Read.End, Added);
  }
  void visit(const lane::Usage &Read);
  void visit(const lane::Count &Read);

private:
  /// Null for no task.
  Partial *find(uint64_t Task) {
    if (!Names.task(Task))
      return nullptr;
    if (!Current || Current->Number != Task / TasksPerPage)
      turnTo(Task / TasksPerPage);
    Partial &Found = Current->Tasks[Task % TasksPerPage];
    Found.Seen = true;
    return &Found;
  }
  LLVM_ATTRIBUTE_NOINLINE void turnTo(uint64_t Number);
  JobSum *jobSum(uint64_t Number);
  void addSlice(const lane::Slice &Read, bool Running);
  void charge(uint64_t Task, uint64_t Job, uint64_t End,
              const records::Times &Added);
  void retirePages(uint64_t ReadUpTo, size_t Keep);
  void deliverPage(Page &Done);
  void finishTask(uint64_t Number, Partial &Sums);
  void addToJob(JobSum &To) const;
  void deliverSlice(const KeptSlice &Kept, const records::Task *Owner) const;
  void deliverJobs();

  template <class T>
  using MinQueue = std::priority_queue<T, std::vector<T>, std::greater<T>>;

  ChunkFile &File;
  Catalog &Names;
  const Survey &Known;
  Channel<records::Task> Tasks;
  Channel<records::Slice> Slices;
  Channel<records::Job> Jobs;

  lane::Thread On;
  DenseMap<uint64_t, std::unique_ptr<Page>> Pages;
  Page *Current = nullptr;
  /// The offset of its last chunk, and its number.
  MinQueue<std::pair<uint64_t, uint64_t>> Unfinished;
  MinQueue<uint64_t> Finished;
  DenseMap<uint64_t, JobSum> JobSums;
  /// The one being delivered.
  records::Task Whole;
};

} // namespace

void Assembler::turnTo(uint64_t Number) {
  std::unique_ptr<Page> &Found = Pages[Number];
  if (!Found) {
    Found = std::make_unique<Page>();
    Found->Number = Number;
    Unfinished.emplace(Known.LastUse.lookup(Number), Number);
  }
  Current = Found.get();
}

JobSum *Assembler::jobSum(uint64_t Number) {
  return Jobs && Names.job(Number) ? &JobSums[Number] : nullptr;
}

void Assembler::addSlice(const lane::Slice &Read, bool Running) {
  Partial *Task = find(Read.Task);
  if (!Task)
    return deliverSlice({Read, On.System, Running}, nullptr);
  if (!Task->Slices++)
    Task->FirstThread = On.Number;
  else if (Task->FirstThread != On.Number)
    Task->more().Threads.insert(On.Number);
  Task->FirstBegin = std::min(Task->FirstBegin, Read.Begin);
  Task->LastEnd = std::max(Task->LastEnd, Read.End);
  Task->Run += Read.run();
  Task->Running |= Running;
  if (Slices)
    Current->Slices.push_back({Read, On.System, Running});
}

void Assembler::charge(uint64_t Task, uint64_t Job, uint64_t End,
                       const records::Times &Added) {
  Partial *Owner = find(Task);
  if (Owner)
    addCompiles(Owner->more().Compiles, Added);
  if (JobSum *To = jobSum(Job)) {
    addCompiles(To->Sum, Added);
    To->EndNs = std::max(To->EndNs, File.timeOf(End));
    // Of a task that is only counted, this much of the run time is known.
    if (!Owner)
      To->Sum.RunNs += Added.CompileNs + Added.CompileWaitNs;
  }
}

void Assembler::visit(const lane::Usage &Read) {
  Partial *Task = find(Read.Task);
  if (!Task)
    return;
  records::Usage &Sum = Task->more().Used;
  Sum.CpuNs += Read.Used.CpuNs;
  Sum.VoluntarySwitches += Read.Used.VoluntarySwitches;
  Sum.InvoluntarySwitches += Read.Used.InvoluntarySwitches;
  Sum.MinorFaults += Read.Used.MinorFaults;
  Sum.MajorFaults += Read.Used.MajorFaults;
}

void Assembler::visit(const lane::Count &Read) {
  records::Counter Added{Names.counter(Read.Name), Read.Amount};
  if (Partial *Task = find(Read.Task))
    addCounter(Task->more().Counters, Added);
  if (JobSum *To = jobSum(Read.Job))
    addCounter(To->Sum.Counters, Added);
}

void Assembler::finishTask(uint64_t Number, Partial &Sums) {
  if (!Sums.HasSpawn) {
    Sums.Spawned.Task = Number;
    Sums.Spawned.Ticks = Sums.Slices ? Sums.FirstBegin : 0;
  }
  uint64_t Start = Sums.Spawned.Ticks;
  // Two processors' counters may differ by a few ticks.
  if (Sums.Slices)
    Start = std::min(Start, Sums.FirstBegin);
  static_cast<records::Spawn &>(Whole) =
      spawnRecord(Names, Sums.Spawned, Sums.SpawnThread);
  static_cast<records::Times &>(Whole) =
      Sums.More ? Sums.More->Compiles : records::Times();
  Whole.Slices = Sums.Slices;
  Whole.Threads =
      (Sums.Slices != 0) + (Sums.More ? Sums.More->Threads.size() : 0);
  Whole.Running = Sums.Running;
  // A compile proves that much run time, even if its slice was lost.
  Whole.RunNs = std::max(File.nanoseconds(Sums.Run),
                         Whole.CompileNs + Whole.CompileWaitNs);
  Whole.WallNs = Sums.Slices ? File.nanoseconds(Sums.LastEnd - Start) : 0;
  Whole.QueueNs.reset();
  if (Sums.Slices && Sums.HasSpawn)
    Whole.QueueNs = File.nanoseconds(Sums.FirstBegin - Start);
  Whole.Used.reset();
  if (Whole.Profiled)
    Whole.Used = Sums.More ? Sums.More->Used : records::Usage();
  Whole.Counters.clear();
  if (Sums.More)
    Whole.Counters.swap(Sums.More->Counters);
}

void Assembler::addToJob(JobSum &To) const {
  ++To.Sum.Tasks;
  To.Sum.RunNs += Whole.RunNs;
  To.Sum.Running |= Whole.Running;
  To.BeginNs = std::min(To.BeginNs, Whole.TimeNs);
  if (Whole.Slices)
    To.EndNs = std::max(To.EndNs, Whole.TimeNs + Whole.WallNs);
  if (Whole.isJob())
    To.Sum.At = Whole.At;
}

void Assembler::deliverSlice(const KeptSlice &Kept,
                             const records::Task *Owner) const {
  if (!Slices)
    return;
  records::Slice Given{Names.record(Kept.Task, 0, Kept.Begin),
                       Owner,
                       Kept.Thread,
                       File.nanoseconds(Kept.End - Kept.Begin),
                       File.nanoseconds(Kept.run()),
                       Kept.Running};
  Given.Job = Owner ? Owner->Job : nullptr;
  Slices(Given);
}

void Assembler::deliverPage(Page &Done) {
  llvm::sort(Done.Slices, [](const KeptSlice &A, const KeptSlice &B) {
    return std::tie(A.Task, A.Begin, B.End, A.Thread) <
           std::tie(B.Task, B.Begin, A.End, B.Thread);
  });
  auto Next = Done.Slices.begin();
  for (unsigned Index = 0; Index != TasksPerPage; ++Index) {
    Partial &Sums = Done.Tasks[Index];
    uint64_t Number = Done.Number * TasksPerPage + Index;
    // In a running program's log, a spawn that is missing for no other reason
    // happened after its lane was listed.
    bool Shown = Sums.HasSpawn || (Sums.Seen && (File.ended() || File.lossy()));
    if (Shown) {
      finishTask(Number, Sums);
      Tasks(Whole);
      if (JobSum *To = jobSum(Sums.Spawned.Job))
        addToJob(*To);
    }
    for (; Next != Done.Slices.end() && Next->Task == Number; ++Next)
      if (Shown)
        deliverSlice(*Next, &Whole);
  }
}

void Assembler::retirePages(uint64_t ReadUpTo, size_t Keep) {
  for (; !Unfinished.empty() && Unfinished.top().first <= ReadUpTo;
       Unfinished.pop())
    Finished.push(Unfinished.top().second);
  Current = nullptr;
  for (; Finished.size() > Keep; Finished.pop()) {
    auto Found = Pages.find(Finished.top());
    deliverPage(*Found->second);
    Pages.erase(Found);
  }
}

void Assembler::deliverJobs() {
  std::vector<std::pair<uint64_t, uint64_t>> Order;
  Order.reserve(JobSums.size());
  for (const auto &[Number, Job] : JobSums)
    Order.emplace_back(
        std::min(Job.BeginNs, Job.Sum.Tasks ? UINT64_MAX : Job.EndNs), Number);
  llvm::sort(Order);
  for (auto [BeginNs, Number] : Order) {
    JobSum &Job = JobSums[Number];
    const records::JobRef *Named = Names.job(Number);
    static_cast<records::Record &>(Job.Sum) = {Names.Proc, Named->Task, Named,
                                               BeginNs};
    Job.Sum.WallNs = Job.EndNs - std::min(Job.EndNs, BeginNs);
    Job.Sum.RunNs =
        std::max(Job.Sum.RunNs, Job.Sum.CompileNs + Job.Sum.CompileWaitNs);
    Jobs(Job.Sum);
  }
}

void Assembler::run() {
  for (const OpenSlice &Open : Known.Open) {
    On = Open.On;
    addSlice(Open, /*Running=*/true);
  }
  File.forEach(format::ChunkKind::Lane,
               [&](const Chunk &From, std::string_view Bytes) {
                 bool Sound = lane::decode(From, Bytes, *this).Sound;
                 retirePages(From.Offset, QueuedPages);
                 return Sound;
               });
  retirePages(UINT64_MAX, 0);
  deliverJobs();
}

bool native::wantsAssembly(const Sink &Into) {
  return Into.wants<records::Task, records::Slice, records::Job>();
}

void native::assemble(ChunkFile &File, Catalog &Names, const Survey &Known,
                      Sink &Into) {
  Assembler(File, Names, Known, Into).run();
}
