// Follows each lane's stack of slices, to find those still open at the end.

#include "reader/native/Survey.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

namespace {

struct LaneState {
  lane::Thread On;
  uint64_t LastTicks = 0;
  /// End is not set yet.
  std::vector<lane::Slice> Stack;
};

class Surveyor : public lane::Visitor {
public:
  Surveyor(ChunkFile &File, Catalog &Names, Survey::Needs Wanted)
      : File(File), Names(Names), Wanted(Wanted) {}

  Survey run() {
    File.forEach(format::ChunkKind::Lane,
                 [&](const Chunk &From, std::string_view Bytes) {
                   return readChunk(From, Bytes);
                 });
    uint64_t End = File.lossy() ? 0 : File.header().EndTicks;
    for (const auto &[Number, Each] : Lanes)
      End = std::max(End, Each.LastTicks);
    Result.Counts.EndNs = File.timeOf(std::max(End, File.header().EndTicks));
    // Where records were lost, a slice may have ended long before other lanes.
    for (const auto &[Number, Each] : Lanes)
      extendOpenSlices(Each, File.lossy() ? Each.LastTicks : End);
    return std::move(Result);
  }

  using Visitor::visit;
  void visit(const lane::Thread &Read) {
    if (Read.Number != Lane->On.Number)
      Lane->Stack.clear();
    Lane->On = Read;
  }
  void visit(const lane::Spawn &Read) {
    ++Result.Counts.Tasks;
    touch(Read.Task);
    if (Read.Profiled && Wanted.ProfiledSpawns)
      Result.ProfiledSpawns[Read.Task] = Read;
  }
  void visit(const lane::Enter &Read) {
    Lane->Stack.push_back({Read.Task, Read.Ticks});
  }
  void visit(const lane::Slice &Read) {
    touch(Read.Task);
    // Slices above this one have lost their ends. A coarse clock can give the
    // one below it the same start.
    std::vector<lane::Slice> &Stack = Lane->Stack;
    while (!Stack.empty() && Stack.back().Begin > Read.Begin)
      Stack.pop_back();
    if (!Stack.empty() && Stack.back().Task == Read.Task)
      Stack.pop_back();
    if (!Stack.empty())
      Stack.back().Nested += Read.End - Read.Begin;
  }
  void visit(const lane::Job &Read) {
    ++Result.Counts.Jobs;
    touch(Read.Task);
    if (Wanted.Jobs)
      Names.addJob(Read.Number, Read.Task, Read.Name);
  }
  void visit(const lane::Compile &Read) {
    ++Result.Counts.Compiles;
    touch(Read.Task);
  }
  void visit(const lane::CompileWait &Read) { touch(Read.Task); }
  void visit(const lane::Usage &Read) { touch(Read.Task); }
  void visit(const lane::Count &Read) {
    touch(Read.Task);
    if (Wanted.Counters)
      Names.counter(Read.Name);
  }
  void visit(const lane::Sample &) { ++Result.Counts.Samples; }

private:
  bool readChunk(const Chunk &From, std::string_view Bytes) {
    // What is lost may have ended any slice, and none is guessed to be open.
    if (From.Lane == ChunkFile::AnyLane) {
      for (auto &[Number, Each] : Lanes)
        Each.Stack.clear();
      return true;
    }
    Lane = &Lanes[From.Lane];
    Offset = From.Offset;
    LastPage = UINT64_MAX;
    auto [Sound, Records, LastTicks] = lane::decode(From, Bytes, *this);
    if (From.Damaged || (!Sound && !From.Cut))
      Lane->Stack.clear();
    Result.Counts.Records += Records;
    Lane->LastTicks = std::max(Lane->LastTicks, LastTicks);
    return Sound;
  }

  void touch(uint64_t Task) {
    if (Wanted.Pages && Task / TasksPerPage != LastPage)
      Result.LastUse[LastPage = Task / TasksPerPage] = Offset;
  }

  void extendOpenSlices(const LaneState &Of, uint64_t End) {
    for (size_t Depth = 0; Depth != Of.Stack.size(); ++Depth) {
      OpenSlice Open{Of.Stack[Depth], Of.On};
      Open.End = std::max(End, Open.Begin);
      if (Depth + 1 != Of.Stack.size())
        Open.Nested += End - std::min(End, Of.Stack[Depth + 1].Begin);
      Result.Open.push_back(Open);
    }
  }

  ChunkFile &File;
  Catalog &Names;
  Survey::Needs Wanted;
  Survey Result;
  std::map<uint32_t, LaneState> Lanes;
  LaneState *Lane = nullptr;
  uint64_t Offset = 0, LastPage = 0;
};

} // namespace

Survey Survey::take(ChunkFile &File, Catalog &Names, Needs Wanted) {
  return Surveyor(File, Names, Wanted).run();
}
