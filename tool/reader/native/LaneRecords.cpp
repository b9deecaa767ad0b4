// Each function here is one more pass over the lanes, made only if needed.

#include "reader/native/LaneRecords.h"
#include "reader/native/Rows.h"
#include "reader/native/Translator.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::ChunkKind;

namespace {

struct SpawnFinder : stored::Visitor {
  static constexpr bool WantsLeftovers = true;
  /// By task: its spawn, and the thread of that.
  DenseMap<uint64_t, std::pair<stored::Spawn, uint32_t>> Wanted;
  uint32_t Thread = 0;

  using Visitor::visit;
  void visit(const stored::Thread &Read) { Thread = Read.System; }
  void visit(const stored::Spawn &Read) {
    if (auto Found = Wanted.find(Read.Task); Found != Wanted.end())
      Found->second = {Read, Thread};
  }
};

} // namespace

bool native::wantsLaneRecords(const Sink &Into) {
  using namespace records;
  return Into.wants<Spawn, Compile, CompileWait, Wait, Suspension, Sample,
                    Event, Artifact, Other>();
}

void native::deliverLaneRecords(ChunkFile &File, Catalog &Names, Survey &Known,
                                Sink &Into) {
  Translator Pass(File, Names, &Known, Into);
  if (Into.wants<records::Spawn>()) {
    stored::visitAll<ChunkKind::Lane>(File, Pass);
  } else {
    std::vector<char> Buffer;
    for (size_t Index : Known.ChunksWithRare)
      stored::visitChunk<ChunkKind::Lane>(File, Index, Buffer, Pass);
  }
  for (const OpenCompile &Open : Known.OpenCompiles)
    Pass.deliverCompile(Open, Open.On.System, /*Running=*/true);
}

void native::deliverRunningTasks(ChunkFile &File, Catalog &Names,
                                 const Survey &Known, Sink &Into) {
  SpawnFinder Pass;
  DenseMap<uint64_t, uint32_t> Stages = readOpenStages(File);
  for (const OpenSlice &Open : Known.Open)
    if (Names.task(Open.Task))
      Pass.Wanted[Open.Task].first = {
          0, Open.Task, 0, Open.Job, 0, Stages.lookup(Open.Task)};
  if (Pass.Wanted.empty())
    return;
  stored::visitAll<ChunkKind::Lane>(File, Pass);

  for (const OpenSlice &Open : Known.Open) {
    if (!Names.task(Open.Task) ||
        (File.ended() && Names.endedWithProcess(Open.Task)))
      continue;
    auto [Spawned, Thread] = Pass.Wanted[Open.Task];
    Into.channel<records::RunningTask>()(
        {spawnRecord(Names, Spawned, Thread), Open.On.System,
         File.nanoseconds(Open.End - Open.Begin)});
  }
}
