// Turns a log's records into spans, sorts them by job, and walks each job.

#include "analysis/path/CriticalPaths.h"
#include "analysis/path/Walk.h"
#include "reader/Sink.h"
#include "reader/Unfiltered.h"
#include "reader/UnixTime.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <queue>

using namespace llvm;
using namespace tasktrail;
using Type = Span::Type;

/// A rule does not say what ends its wait, but the function's name mostly does.
static Type typeOfWait(StringRef Function) {
  auto Has = [](StringRef Name, std::initializer_list<StringRef> Words) {
    return any_of(
        Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
  };
  if (Has(Function, {"sleep", "timer::"}))
    return Type::Sleep;
  if (Has(Function, {"join", "task_group", "parallel_"}))
    return Type::Join;
  if (Has(Function, {"mutex", "rwlock", "::lock", "_lock"}))
    return Type::Lock;
  return Type::Signal;
}

/// Processes of different hosts may have the same ids. Linux uses 22 bits.
static uint32_t threadIn(const records::Record &Of, uint32_t Thread) {
  return Thread == NoThread ? Thread : Thread ^ Of.Proc->Index << 22;
}

class CriticalPaths::Gatherer {
public:
  void add(const records::Slice &Given);
  void add(const records::Wait &Given);
  void add(const records::Suspension &Given) {
    Spans.add(spanOf(Given, Type::Resumption, Given.Thread, 0, Given.At));
  }
  void add(const records::CompileWait &Given) {
    Span Moment = spanOf(Given, Type::CompileWait, Given.Thread, 0, nullptr);
    Moment.ExtraNs = Given.WaitNs;
    Spans.add(Moment);
  }
  void add(const records::UnfinishedJob &Given) {
    if (!Given.Steps.empty() && Given.Steps[0].What == "await")
      Spans.add(spanOf(Given, Type::Resumption, NoThread,
                       UINT64_MAX - unixTimeOf(Given), Given.Steps[0].At));
  }
  void add(const records::Job &Given) {
    Jobs.add({packId(Given.Record::Job->Task), unixTimeOf(Given),
              unixTimeOf(Given) + Given.WallNs, Given.State, Given.Proc});
  }
  /// Any job may have waited for it.
  void add(const records::Compile &Given, bool IsWanted);

  void walkAll(const Taker &Take);

private:
  static Span spanOf(const records::Record &Given, Type Is, uint32_t Thread,
                     uint64_t LengthNs, const records::Site *At);

  Sorter<Span> Spans;
  Sorter<JobExtent> Jobs{SpillBudget / 4};
  CompileIndex Compiles;
  std::shared_ptr<SpillBuffer> Notes =
      std::make_shared<SpillBuffer>(SpillBudget / 4);
  /// By the function's name.
  StringMap<std::pair<Type, uint64_t>> WaitTypesAndNotes;

  /// The end and thread of a slice.
  using End = std::pair<uint64_t, uint32_t>;
  /// Of the task whose slices are coming: those that had not ended when the
  /// latest began, and the last that had.
  uint64_t SlicesOf = 0;
  std::priority_queue<End, std::vector<End>, std::greater<>> Overlapping;
  std::optional<End> Earlier;
};

Span CriticalPaths::Gatherer::spanOf(const records::Record &Given, Type Is,
                                     uint32_t Thread, uint64_t LengthNs,
                                     const records::Site *At) {
  Span Made;
  Made.Is = Is;
  Made.Job = packId(Given.Job->Task);
  Made.Task = packId(Given.Task);
  Made.Process = Given.Proc->Index;
  Made.Thread = threadIn(Given, Thread);
  Made.BeginNs = unixTimeOf(Given);
  Made.EndNs = Made.BeginNs + LengthNs;
  Made.At = At;
  return Made;
}

void CriticalPaths::Gatherer::add(const records::Slice &Given) {
  const records::Task *Owner = Given.Owner;
  if (!Owner)
    return;
  Span Slice =
      spanOf(Given, Type::Slice, Given.Thread, Given.WallNs, Owner->At);
  Slice.In = Owner->In;
  Slice.ExtraNs = unixTimeOf(*Owner) + Owner->WallNs;
  bool IsSameTask = std::exchange(SlicesOf, Slice.Task) == Slice.Task;
  for (; !Overlapping.empty() &&
         (!IsSameTask || Overlapping.top().first <= Slice.BeginNs);
       Overlapping.pop())
    Earlier = Overlapping.top();
  if (!IsSameTask)
    Earlier.reset();
  Overlapping.emplace(Slice.EndNs, Slice.Thread);
  Slice.FromSpawn = !Earlier;
  std::tie(Slice.FromNs, Slice.FromThread) =
      Earlier.value_or(End(unixTimeOf(*Owner), threadIn(Given, Owner->Thread)));
  Spans.add(Slice);
}

void CriticalPaths::Gatherer::add(const records::Wait &Given) {
  auto [Known, IsNew] = WaitTypesAndNotes.try_emplace(Given.Name);
  if (IsNew)
    Known->second = {typeOfWait(Given.Name),
                     Path::addNote(*Notes, Given.Name, "")};
  Span Wait = spanOf(Given, Given.Running ? Type::Sleep : Known->second.first,
                     Given.Thread, Given.WallNs, Given.At);
  Wait.Note = Known->second.second;
  Spans.add(Wait);
}

void CriticalPaths::Gatherer::add(const records::Compile &Given,
                                  bool IsWanted) {
  std::string What(Given.Engine);
  if (Given.Label)
    What.append(" ").append(*Given.Label);
  uint64_t Note = Path::addNote(*Notes, What, Given.Job ? Given.Job->Name : "");
  Compiles.add({unixTimeOf(Given) + Given.SpanNs, unixTimeOf(Given),
                Given.Job ? packId(Given.Job->Task) : 0, Note, Given.At,
                Given.Proc->Index, threadIn(Given, Given.Thread)});
  if (!IsWanted)
    return;
  Span Compile =
      spanOf(Given, Type::Compile, Given.Thread, Given.SpanNs, Given.At);
  Compile.Note = Note;
  Spans.add(Compile);
}

void CriticalPaths::Gatherer::walkAll(const Taker &Take) {
  Sweep Backwards(Spans);
  std::unique_ptr<Path> Found;
  while (const JobExtent *Job = Jobs.next()) {
    if (!Found)
      Found = std::make_unique<Path>(Notes);
    Found->reset(*Job->Proc, unpackId(Job->Number));
    walkPath(*Job, Backwards, Compiles, *Found);
    Take(Found);
  }
}

CriticalPaths::CriticalPaths(Filter Wanted, Taker Take)
    : Wanted(std::move(Wanted)), Take(std::move(Take)),
      Read(std::make_unique<Gatherer>()) {}

CriticalPaths::~CriticalPaths() = default;

bool CriticalPaths::wants(const records::JobRef *Job) {
  if (!Job || !Job->Task)
    return false;
  if (std::exchange(LatestJob, Job->Task) != Job->Task)
    LatestIsWanted = !Wanted || Wanted(*Job);
  return LatestIsWanted;
}

/// A selection chooses the jobs. A path needs all of its job, at any time.
template <class Record, class Handler>
static void onUnfiltered(ParserContext &Context, Handler Handle) {
  Context.subscribe(unfiltered(Record::Kind), handlerOf<Record>(Handle));
}

void CriticalPaths::subscribe(ParserContext &Context) {
  auto Add = [this](const auto &Given) {
    if (wants(static_cast<const records::Record &>(Given).Job))
      Read->add(Given);
  };
  onUnfiltered<records::Slice>(Context, Add);
  onUnfiltered<records::Wait>(Context, Add);
  onUnfiltered<records::Suspension>(Context, Add);
  onUnfiltered<records::CompileWait>(Context, Add);
  Context.on<records::UnfinishedJob>(Add);
  Context.on<records::Job>(Add);
  onUnfiltered<records::Compile>(Context,
                                 [this](const records::Compile &Given) {
                                   Read->add(Given, wants(Given.Job));
                                 });
}

void CriticalPaths::finish() { std::exchange(Read, nullptr)->walkAll(Take); }
