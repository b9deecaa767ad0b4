// Follows each lane's stack of slices, to find those still open at the end.
//
// The records are exact, so they decide wherever they are complete. Where some
// are lost, overwritten or left out, the lane's rows say which slices are open.

#include "reader/native/Survey.h"
#include "reader/native/FlowChecks.h"
#include "reader/native/Rows.h"
#include "support/Excess.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::ChunkKind;
using format::ScopeRow;

namespace {

struct LaneState {
  stored::Thread On;
  uint64_t LastTicks = 0;
  /// End is not set yet.
  std::vector<stored::Slice> Stack;
  /// Set if the lane has rows. Those whose end is among the records are gone.
  std::optional<ThreadState> Rows;
  /// Its rows as they were read, if a compile is among them. A row's StartTicks
  /// is cleared once the records show that compile's end.
  ThreadState WithCompile;
};

struct JobCounter : stored::Visitor {
  uint64_t Count = 0;

  using Visitor::visit;
  void visit(const stored::Job &) { ++Count; }
};

} // namespace

static bool isCompile(Catalog &Names, const ScopeRow &Row) {
  const SiteEntry *At = Row.Site ? Names.site(Row.Site) : nullptr;
  return At && At->Kind == SiteKind::Compile;
}

std::vector<OpenCompile>
native::findOpenCompiles(Catalog &Names, const ThreadState &Of, uint64_t End) {
  auto Since = [End](uint64_t Start) { return excess(End, Start); };
  std::vector<OpenCompile> Found;
  // The time of the slices inside the row, whether they have ended or not.
  uint64_t Nested = 0;
  for (const ScopeRow &Row : reverse(Of.Open)) {
    Nested = Row.Site ? Nested + Row.NestedTicks : Since(Row.StartTicks);
    if (!Row.StartTicks || !isCompile(Names, Row))
      continue;
    OpenCompile &Open = Found.emplace_back();
    Open.End = std::max(End, Row.StartTicks);
    Open.Task = Row.task();
    Open.Job = Row.job();
    Open.Site = Row.Site;
    Open.Span = Since(Row.StartTicks);
    Open.Own = excess(Open.Span, Nested);
    Open.On = {Of.Thread.System, Of.Thread.Number};
  }
  return Found;
}

class Survey::Surveyor : public stored::Visitor {
public:
  Surveyor(ChunkFile &File, Catalog &Names, Needs Wanted, Survey &Result)
      : File(File), Names(Names), Wanted(Wanted), Result(Result) {}

  void run() {
    for (auto &[Number, Rows] : readThreadStates(File)) {
      if (Wanted.OpenCompiles && any_of(Rows.Open, [&](const auto &Row) {
            return isCompile(Names, Row);
          }))
        Lanes[Number].WithCompile = Rows;
      erase_if(Rows.Open,
               [](const ScopeRow &Row) { return Row.Site || !Row.task(); });
      Lanes[Number].Rows = std::move(Rows);
    }
    File.forEach(ChunkKind::Lane,
                 [&](const Chunk &From, std::string_view Bytes) {
                   return readChunk(From, Bytes);
                 });
    Flow.report(File, Names);
    if (Wanted.Checks)
      checkJobs();

    uint64_t End = std::max(File.header().EndTicks, File.lastTicksPassedBy());
    for (const auto &[Number, Each] : Lanes)
      End = std::max(End, Each.LastTicks);
    Result.Counts.EndNs = File.timeOf(End);
    for (auto &[Number, Each] : Lanes) {
      bool Certain =
          (File.lossy() || File.partial()) && takeStackFromRows(Each);
      if (!Certain && File.wrapped())
        addOverwrittenStarts(Each);
      // Where records were lost, a slice may have ended long before others.
      extendOpenSlices(Each, Certain || !File.lossy() ? End : Each.LastTicks);
      append_range(Result.OpenCompiles,
                   findOpenCompiles(Names, Each.WithCompile, End));
    }
    Result.Counts.Compiles += Result.OpenCompiles.size();
  }

  using Visitor::visit;
  void visit(const stored::Thread &Read) {
    if (Read.Number != Lane->On.Number)
      Lane->Stack.clear();
    Lane->On = Read;
  }
  void visit(const stored::Spawn &Read) {
    ++Result.Counts.Tasks;
    touch(Read.Task);
    if (Wanted.Unstarted)
      Result.Unstarted.noteSpawn(Read.Task);
    if (Read.Profiled && Wanted.ProfiledSpawns)
      Result.ProfiledSpawns[Read.Task] = Read;
  }
  void visit(const stored::Enter &Read) {
    // In place: copying one that was just written would stall the processor.
    stored::Slice &Begun = Lane->Stack.emplace_back();
    Begun.Task = Read.Task;
    Begun.Job = Read.Job;
    Begun.Begin = Read.Ticks;
    if (LLVM_UNLIKELY(Read.Task < FirstTask))
      noteInherited(Read);
    if (Wanted.Unstarted)
      Result.Unstarted.noteSlice(Read.Task);
  }
  void visit(const stored::Slice &Read) {
    touch(Read.Task);
    // Slices above this one have lost their ends. A coarse clock can give the
    // one below it the same start.
    std::vector<stored::Slice> &Stack = Lane->Stack;
    while (!Stack.empty() && Stack.back().Begin > Read.Begin)
      Stack.pop_back();
    if (!Stack.empty() && Stack.back().Task == Read.Task)
      Stack.pop_back();
    if (!Stack.empty())
      Stack.back().Nested += Read.End - Read.Begin;
    if (LLVM_UNLIKELY(Read.End >= RowsFrom))
      closeRows(Read);
  }
  void visit(const stored::Format1Job &Read) {
    ++Result.Counts.Jobs;
    touch(Read.Task);
  }
  void visit(const stored::Compile &Read) {
    ++Result.Counts.Compiles;
    touch(Read.Task);
    for (ScopeRow &Row : Lane->WithCompile.Open)
      if (Row.Site == Read.Site && Row.StartTicks == Read.End - Read.Span)
        Row.StartTicks = 0;
  }
  void visit(const stored::CompileWait &Read) { touch(Read.Task); }
  void visit(const stored::Failure &Read) { touch(Read.Task); }
  void visit(const stored::Worker &Read) {
    if (Names.task(Read.Task))
      Names.Workers.insert(Read.Task);
  }
  void visit(const stored::StackSwitch &Read) { Flow.add(Read); }
  void visit(const stored::UnseenJump &Read) { Flow.add(Read); }
  void visit(const stored::Wait &Read) { touch(Read.Task); }
  void visit(const stored::Usage &Read) { touch(Read.Task); }
  void visit(const stored::Count &Read) {
    touch(Read.Task);
    if (Wanted.Counters)
      Names.counter(Read.Name);
  }
  void visit(const stored::Sample &) { ++Result.Counts.Samples; }

private:
  void checkJobs() {
    JobCounter Jobs;
    File.forEach(ChunkKind::Jobs, [&](const Chunk &From,
                                      std::string_view Bytes) {
      // Its checksum has been compared.
      if (From.Sealed && !Wanted.Census)
        return true;
      stored::Decoded Read = stored::decode<ChunkKind::Jobs>(From, Bytes, Jobs);
      Result.Counts.Records += Read.Records;
      return Read.Sound;
    });
    Result.Counts.Jobs += Jobs.Count;
  }

  bool readChunk(const Chunk &From, std::string_view Bytes) {
    ++ChunksRead;
    // What is lost may have ended any slice, and none is guessed to be open.
    if (From.Lane == ChunkFile::AnyLane) {
      for (auto &[Number, Each] : Lanes)
        Each.Stack.clear();
      return true;
    }
    Lane = &Lanes[From.Lane];
    LatestUse = UINT64_MAX;
    noteRows();
    auto [Sound, Records, LastTicks, AnyRare] =
        stored::decode<ChunkKind::Lane>(From, Bytes, *this);
    if (AnyRare)
      Result.ChunksWithRare.push_back(&From - File.chunks().data());
    if (From.Damaged || (!Sound && !From.Cut))
      Lane->Stack.clear();
    Result.Counts.Records += Records;
    Lane->LastTicks = std::max(Lane->LastTicks, LastTicks);
    return Sound;
  }

  LLVM_ATTRIBUTE_NOINLINE void noteInherited(const stored::Enter &Read) {
    if (Read.Task && Read.Job < File.header().FirstJob &&
        Names.Jobs.find(Read.Job))
      Names.Continued.insert(Read.Task);
  }

  void touch(uint64_t Task) {
    if (Wanted.LastUses && LLVM_UNLIKELY(Task / TasksPerUse != LatestUse))
      noteUse(Task / TasksPerUse);
  }
  LLVM_ATTRIBUTE_NOINLINE void noteUse(uint64_t Entry) {
    Result.LastUses[LatestUse = Entry] = ChunksRead;
  }

  void noteRows() {
    bool Any = Lane->Rows && !Lane->Rows->Open.empty();
    RowsFrom = Any ? Lane->Rows->Open.back().StartTicks : UINT64_MAX;
  }

  /// The process wrote the end of a slice after its rows were read, or died
  /// before it had cleared the row.
  LLVM_ATTRIBUTE_NOINLINE void closeRows(const stored::Slice &Ended) {
    std::vector<ScopeRow> &Open = Lane->Rows->Open;
    while (!Open.empty() && Open.back().StartTicks >= Ended.Begin &&
           (Open.back().StartTicks < Ended.End ||
            Open.back().task() == Ended.Task))
      Open.pop_back();
    noteRows();
  }

  /// Returns false, having changed nothing, if the rows cannot tell.
  bool takeStackFromRows(LaneState &Of) {
    if (!Of.Rows || !Of.Rows->Thread.Number)
      return false;
    if (Of.Rows->Thread.Overflowed) {
      if (File.lossy() && !Of.Rows->Open.empty())
        File.problem("too_many_open_scopes",
                     "a thread's scopes were nested deeper than its table "
                     "goes, so its running tasks may not all be known");
      return false;
    }
    Of.On = {Of.Rows->Thread.System, Of.Rows->Thread.Number};
    Of.Stack.clear();
    for (const ScopeRow &Row : Of.Rows->Open)
      Of.Stack.push_back(
          {Row.task(), Row.job(), Row.StartTicks, 0, Row.NestedTicks});
    return true;
  }

  void addOverwrittenStarts(LaneState &Of) {
    if (!Of.Rows)
      return;
    for (const ScopeRow &Row : reverse(Of.Rows->Open))
      if (File.isOverwritten(Row.StartTicks)) {
        Of.On = {Of.Rows->Thread.System, Of.Rows->Thread.Number};
        Of.Stack.insert(Of.Stack.begin(), {Row.task(), Row.job(),
                                           Row.StartTicks, 0, Row.NestedTicks});
      }
  }

  void extendOpenSlices(const LaneState &Of, uint64_t End) {
    for (size_t Depth = 0; Depth != Of.Stack.size(); ++Depth) {
      OpenSlice Open{Of.Stack[Depth], Of.On};
      Open.End = std::max(End, Open.Begin);
      if (Depth + 1 != Of.Stack.size())
        Open.Nested += excess(End, Of.Stack[Depth + 1].Begin);
      Result.Open.push_back(Open);
    }
  }

  ChunkFile &File;
  Catalog &Names;
  Needs Wanted;
  Survey &Result;
  uint64_t FirstTask = File.header().FirstTask;
  FlowChecks Flow;
  std::map<uint32_t, LaneState> Lanes;
  LaneState *Lane = nullptr;
  uint32_t ChunksRead = 0;
  uint64_t LatestUse = 0;
  /// A slice that ends earlier than this cannot have a row.
  uint64_t RowsFrom = UINT64_MAX;
};

Survey::Survey(ChunkFile &File, Catalog &Names, Needs Wanted) {
  Surveyor(File, Names, Wanted, *this).run();
}
