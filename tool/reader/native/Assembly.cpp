// Nothing in a log marks a task's end, and its records lie in any lanes, in any
// order. But the survey knows the last chunk that concerns each task, so a page
// of tasks is delivered and freed once that chunk has been read. Only a log
// with very many tasks in flight at once needs a temporary file.
//
// Finished pages wait for lower ones in a short queue. A log of up to 65,536
// tasks thus comes out in order of number, and a longer one nearly so.

#include "reader/native/Assembly.h"
#include "reader/TaskPreview.h"
#include "reader/native/JobSums.h"
#include "reader/native/LaneRecords.h"
#include "reader/native/Rows.h"
#include "llvm/ADT/DenseSet.h"
#include <queue>
#include <variant>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

namespace {

constexpr unsigned TasksPerPage = 64;
constexpr size_t QueuedPages = 1024;

struct Partial : TaskSums {
  bool Seen = false;
  /// The thread of the latest slice, and a bit for each of the process's first
  /// 64 threads that it has run on. Other threads are Extras.
  uint64_t LatestThread = 0, EarlyThreads = 0;
};

/// One more of what few tasks have.
struct Extra {
  struct Count {
    const std::string_view *Name;
    uint64_t Amount;
  };
  struct Thread {
    uint64_t Number;
  };
  struct Blocked {
    uint64_t Ticks;
  };
  uint64_t Task;
  std::variant<Thread, Count, Blocked, records::Times, records::Usage> What;
};

/// The sum of a task's Extras.
struct Extras : RareSums {
  SmallDenseSet<uint64_t, 4> Threads;

  void operator()(const Extra::Blocked &Added) { BlockedTicks += Added.Ticks; }
  void operator()(const Extra::Thread &Added) { Threads.insert(Added.Number); }
  void operator()(const Extra::Count &Added) {
    Counters.add(*Added.Name, Added.Amount);
  }
  void operator()(const records::Times &Added) { addCompiles(Compiles, Added); }
  void operator()(const records::Usage &Added) { addUsage(Used, Added); }
};

/// By task and start, and the outer of two that start together first.
struct SliceOrder {
  bool operator()(const KeptSlice &A, const KeptSlice &B) const {
    return std::tie(A.Task, A.Begin, B.End, A.Thread) <
           std::tie(B.Task, B.Begin, A.End, B.Thread);
  }
};

class Assembler : public stored::Visitor {
public:
  Assembler(ChunkFile &File, Catalog &Names, const Survey &Known,
            const OpenWork &AtEnd, Sink &Into)
      : File(File), Names(Names), Known(Known), AtEnd(AtEnd),
        Tasks(Into.channel<records::Task>()),
        Slices(Into.channel<records::Slice>()),
        Previews(Into.channel<TaskPreview>()),
        Previewing(Previews && Tasks.subscribers() == 1 && !Into.Chosen &&
                   !Into.wants<records::Slice, records::Job>()),
        Jobs(Names, AtEnd, Into) {}

  void run();

  using Visitor::visit;
  void visit(const stored::Thread &Read) { On = Read; }
  void visit(const stored::Slice &Read) { addSlice(Read, /*Running=*/false); }
  void visit(const stored::Spawn &Read) {
    if (Partial *Task = find(Read.Task, Read.Job)) {
      Task->Spawned = Read;
      Task->SpawnThread = On.System;
      Task->HasSpawn = true;
    }
  }
  void visit(const stored::Compile &Read) {
    charge(Read.Task, Read.Job, Read.End, timesOf(File, Read));
  }
  void visit(const stored::CompileWait &Read) {
    charge(Read.Task, Read.Job, Read.End, timesOf(File, Read));
  }
  void visit(const stored::Failure &Read) {
    if (Partial *Task = find(Read.Task, Read.Job))
      Task->Failed = true;
  }
  void visit(const stored::Wait &Read) {
    addExtra(Read.Job, {Read.Task, Extra::Blocked{Read.Own}});
  }
  void visit(const stored::Usage &Read) {
    addExtra(Read.Job, {Read.Task, usageOf(Read)});
  }
  void visit(const stored::Count &Read) {
    const std::string_view &Name = Names.counter(Read.Name);
    addExtra(Read.Job, {Read.Task, Extra::Count{&Name, uint64_t(Read.Amount)}});
    Jobs.addCount(Names.jobOf(Read.Task, Read.Job), Name, Read.Amount);
  }

private:
  struct EarlySpawns;

  LLVM_ATTRIBUTE_ALWAYS_INLINE Partial &partialOf(uint64_t Task) {
    if (LLVM_UNLIKELY(!Partials.isCurrent(Task / TasksPerPage)))
      notePage(Task);
    return Partials[Task];
  }
  LLVM_ATTRIBUTE_NOINLINE void notePage(uint64_t Task) {
    if (!Partials.hasPage(Task / TasksPerPage))
      Unfinished.emplace(Known.lastUse(Task), Task / TasksPerPage);
  }
  /// Null for no task. The job, if not 0, serves should the spawn be lost.
  LLVM_ATTRIBUTE_ALWAYS_INLINE Partial *find(uint64_t Task, uint64_t Job) {
    if (!Names.task(Task))
      return nullptr;
    Partial &Found = partialOf(Task);
    Found.Seen = true;
    if (!Found.HasSpawn && Job)
      Found.Spawned.Job = Job;
    return &Found;
  }
  /// Returns false for no task.
  LLVM_ATTRIBUTE_NOINLINE bool addExtra(uint64_t Job, const Extra &Added);
  LLVM_ATTRIBUTE_ALWAYS_INLINE void addSlice(const stored::Slice &Read,
                                             bool Running);
  void charge(uint64_t Task, uint64_t Job, uint64_t End,
              const records::Times &Added);
  void retirePages(uint32_t ChunksRead, size_t Keep);
  template <class Source> void deliverPage(uint64_t Page, Source NextSlice);
  void deliverPage(uint64_t Page);
  /// Fills in Whole, all but its Job.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void finishTask(uint64_t Number, Partial &Sums,
                                               const Extras *More);
  LLVM_ATTRIBUTE_ALWAYS_INLINE void deliverTask(uint64_t Job);
  void deliverSlice(const KeptSlice &Kept, const records::Task *Owner) const;

  template <class T>
  using MinQueue = std::priority_queue<T, std::vector<T>, std::greater<T>>;

  ChunkFile &File;
  Catalog &Names;
  const Survey &Known;
  const OpenWork &AtEnd;
  Channel<records::Task> Tasks;
  Channel<records::Slice> Slices;
  Channel<TaskPreview> Previews;
  bool Previewing;
  JobSums Jobs;
  DenseMap<uint64_t, uint32_t> OpenStages = readOpenStages(File);

  stored::Thread On;
  PagedTable<Partial, TasksPerPage> Partials{16 << 20};
  PagedLists<Extra> ExtrasByPage{4 << 20};
  /// Only if slices are wanted.
  PagedLists<KeptSlice> SlicesByPage{8 << 20};
  /// A page's last use, and its number.
  MinQueue<std::pair<uint32_t, uint64_t>> Unfinished;
  MinQueue<uint64_t> Finished;
  /// This page has no lower one to wait for.
  uint64_t NextInOrder = 0;
  /// The one being delivered.
  records::Task Whole;
};

/// A spawn from the overwritten time still says where its task came from. It
/// does not list the task, and its time is not used: slices may be missing.
struct Assembler::EarlySpawns : stored::Visitor {
  static constexpr bool WantsLeftovers = true;
  Assembler &For;
  uint32_t Thread = 0;

  using Visitor::visit;
  void visit(const stored::Thread &Read) { Thread = Read.System; }
  void visit(const stored::Spawn &Read) {
    bool MayRunLater = For.Known.lastUse(Read.Task) ||
                       For.Partials.hasPage(Read.Task / TasksPerPage);
    if (!For.File.isOverwritten(Read.Ticks) || !MayRunLater ||
        !For.Names.task(Read.Task))
      return;
    Partial &Task = For.partialOf(Read.Task);
    Task.Spawned.Parent = Read.Parent;
    Task.Spawned.Site = Read.Site;
    Task.Spawned.Stage = Read.Stage;
    Task.SpawnThread = Thread;
  }
};

} // namespace

bool Assembler::addExtra(uint64_t Job, const Extra &Added) {
  if (!find(Added.Task, File.format1() ? 0 : Job))
    return false;
  ExtrasByPage.add(Added.Task / TasksPerPage, Added);
  return true;
}

void Assembler::addSlice(const stored::Slice &Read, bool Running) {
  Partial *Task = find(Read.Task, Read.Job);
  if (!Task)
    return deliverSlice({Read, On.System, Running}, nullptr);
  if (On.Number < 64)
    Task->EarlyThreads |= uint64_t(1) << On.Number;
  if (Task->Slices && Task->LatestThread != On.Number &&
      Task->LatestThread >= 64)
    addExtra(0, {Read.Task, Extra::Thread{Task->LatestThread}});
  Task->LatestThread = On.Number;
  Task->addSlice(Read, Running);
  if (Slices)
    SlicesByPage.add(Read.Task / TasksPerPage, {Read, On.System, Running});
}

void Assembler::charge(uint64_t Task, uint64_t Job, uint64_t End,
                       const records::Times &Added) {
  Jobs.addCompile(Names.jobOf(Task, Job), Added, File.timeOf(End),
                  addExtra(Job, {Task, Added}));
}

static uint32_t countThreads(const Partial &Sums, const Extras *More) {
  return llvm::popcount(Sums.EarlyThreads) + (More ? More->Threads.size() : 0) +
         (Sums.LatestThread >= 64 &&
          !(More && More->Threads.contains(Sums.LatestThread)));
}

void Assembler::finishTask(uint64_t Number, Partial &Sums, const Extras *More) {
  if (!Sums.HasSpawn) {
    Sums.Spawned.Task = Number;
    Sums.Spawned.Ticks = Sums.Slices ? Sums.FirstBegin : 0;
    if (!Sums.Spawned.Stage)
      Sums.Spawned.Stage = OpenStages.lookup(Number);
  }
  static_cast<records::Spawn &>(Whole) =
      spawnWithoutJob(Names, Sums.Spawned, Sums.SpawnThread);
  static constexpr records::Stage Forked{"(forked)"};
  if (Names.isContinued(Number))
    Whole.In = &Forked;
  const auto *At = static_cast<const SiteEntry *>(Whole.At);
  Whole.Worker = Names.isWorker(Number) || (At && At->Flags & SiteWorker);
  Whole.Threads = Sums.Slices <= 1 ? Sums.Slices : countThreads(Sums, More);
  fillFigures(Whole, Sums, More, File, &AtEnd);
  if (!Sums.Slices && Sums.HasSpawn &&
      Whole.State == records::WorkState::Done &&
      AtEnd.mayBePending(Sums.Spawned.Stage))
    Whole.State = records::WorkState::Pending;
}

void Assembler::deliverTask(uint64_t Job) {
  if (Previewing && Job) {
    TaskPreview Preview{Whole};
    Previews(Preview);
    if (Preview.Declined)
      return;
  }
  Whole.Job = Names.Jobs.find(Job);
  Tasks(Whole);
  Jobs.addTask(Job, Whole);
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

/// NextSlice gives the page's slices in order, and then null.
template <class Source>
void Assembler::deliverPage(uint64_t Page, Source NextSlice) {
  std::vector<std::unique_ptr<Extras>> More;
  ExtrasByPage.take(Page, [&](const Extra &Each) {
    More.resize(TasksPerPage);
    std::unique_ptr<Extras> &To = More[Each.Task % TasksPerPage];
    if (!To)
      To = std::make_unique<Extras>();
    std::visit(*To, Each.What);
  });
  const KeptSlice *Next = NextSlice();
  // No subscriber can reach the table, so the page stays where it is.
  Partial *Entries = &Partials[Page * TasksPerPage];
  // The queue is larger than the processor's cache, and the next page is most
  // likely the next to go.
  const Partial *Ahead = Partials.pageInMemory(Page + 1);
  for (unsigned Index = 0; Index != TasksPerPage; ++Index) {
    uint64_t Number = Page * TasksPerPage + Index;
    Partial &Sums = Entries[Index];
    if (Ahead) {
      __builtin_prefetch(&Ahead[Index]);
      __builtin_prefetch(&Ahead[Index].FirstBegin);
    }
    // In a running program's log, a spawn that is missing for no other reason
    // happened after its lane was listed.
    bool Shown = Sums.HasSpawn ||
                 (Sums.Seen && (File.ended() || File.lossy() ||
                                File.wrapped() || Names.isContinued(Number)));
    if (Shown) {
      finishTask(Number, Sums, More.empty() ? nullptr : More[Index].get());
      deliverTask(Names.jobOf(Number, Sums.Spawned.Job));
    }
    for (; Next && Next->Task == Number; Next = NextSlice())
      if (Shown)
        deliverSlice(*Next, &Whole);
  }
  Partials.dropPage(Page);
}

void Assembler::deliverPage(uint64_t Page) {
  // One long-lived task can have more slices than fit in memory.
  if (SlicesByPage.size(Page) > SpillBudget / sizeof(KeptSlice)) {
    Sorter<KeptSlice, SliceOrder> Sorted;
    SlicesByPage.take(Page, [&](const KeptSlice &Each) { Sorted.add(Each); });
    return deliverPage(Page, [&] { return Sorted.next(); });
  }
  std::vector<KeptSlice> Sorted = SlicesByPage.take(Page);
  if (!is_sorted(Sorted, SliceOrder()))
    llvm::sort(Sorted, SliceOrder());
  size_t Taken = 0;
  deliverPage(Page, [&] {
    return Taken == Sorted.size() ? nullptr : &Sorted[Taken++];
  });
}

void Assembler::retirePages(uint32_t ChunksRead, size_t Keep) {
  for (; !Unfinished.empty() && Unfinished.top().first <= ChunksRead;
       Unfinished.pop())
    Finished.push(Unfinished.top().second);
  for (; !Finished.empty() &&
         (Finished.size() > Keep || Finished.top() == NextInOrder);
       Finished.pop()) {
    NextInOrder = std::max(NextInOrder, Finished.top() + 1);
    deliverPage(Finished.top());
  }
}

void Assembler::run() {
  uint32_t ChunksRead = 0;
  for (const OpenSlice &Open : Known.Open) {
    On = Open.On;
    addSlice(Open, /*Running=*/!Names.endedWithProcess(Open.Task));
  }
  for (const stored::Compile &Open : Known.OpenCompiles)
    visit(Open);
  File.forEach(
      format::ChunkKind::Lane, [&](const Chunk &From, std::string_view Bytes) {
        if (From.BaseTicks < From.KeptFrom) {
          EarlySpawns Pass{{}, *this};
          stored::decode<format::ChunkKind::Lane>(From, Bytes, Pass);
        }
        bool Sound =
            stored::decode<format::ChunkKind::Lane>(From, Bytes, *this).Sound;
        retirePages(++ChunksRead, QueuedPages);
        return Sound;
      });
  retirePages(UINT32_MAX, 0);
  Jobs.deliver();
}

bool native::wantsAssembly(const Sink &Into) {
  return Into.wants<records::Task, records::Slice, records::Job>();
}

void native::assemble(ChunkFile &File, Catalog &Names, const Survey &Known,
                      const OpenWork &Open, Sink &Into) {
  Assembler(File, Names, Known, Open, Into).run();
}
