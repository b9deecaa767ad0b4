// Each function here is one more pass over the lanes, made only if needed.

#include "reader/native/LaneRecords.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

namespace {

class Translator : public lane::Visitor {
public:
  Translator(ChunkFile &File, Catalog &Names, const Survey &Known, Sink &Into)
      : File(File), Names(Names), Known(Known),
        Spawns(Into.channel<records::Spawn>()),
        Compiles(Into.channel<records::Compile>()),
        Waits(Into.channel<records::CompileWait>()),
        Samples(Into.channel<records::Sample>()),
        Events(Into.channel<records::Event>()),
        Artifacts(Into.channel<records::Artifact>()) {}

  using Visitor::visit;
  void visit(const lane::Thread &Read) { Thread = Read.System; }

  void visit(const lane::Spawn &Read) {
    if (Spawns && Names.task(Read.Task))
      Spawns(spawnRecord(Names, Read, Thread));
  }

  void visit(const lane::Compile &Read) {
    if (!Compiles)
      return;
    records::Compile Given;
    static_cast<records::Record &>(Given) = Names.record(
        Read.Task, Read.Job, Read.End - std::min(Read.End, Read.Span));
    if (const SiteEntry *At = Names.site(Read.Site)) {
      Given.At = At;
      Given.Engine = At->Rule;
    }
    std::string Label = Read.Label.marked();
    if (!Read.Label.Null)
      Given.Label = Label;
    Given.Thread = Thread;
    Given.WallNs = File.nanoseconds(Read.Own);
    Given.SpanNs = File.nanoseconds(Read.Span);
    Given.CpuNs = Read.CpuNs;
    Given.Recompile = Read.Recompile;
    Compiles(Given);
  }

  void visit(const lane::CompileWait &Read) {
    Waits({Names.record(Read.Task, Read.Job, Read.End), Thread,
           File.nanoseconds(Read.Waited)});
  }

  void visit(const lane::Sample &Read) {
    if (!Samples)
      return;
    lane::Spawn Of = Known.ProfiledSpawns.lookup(Read.Task);
    Samples({Names.record(Read.Task, Of.Job, Read.Ticks), Names.stage(Of.Stage),
             Thread, Read.CpuNs, Names.sampleStack(Read.Frames)});
  }

  void visit(const lane::Event &Read) {
    if (Events)
      Events({Names.record(Read.Task, Read.Job, Read.Ticks), Read.Name.marked(),
              Read.Data.Bytes, Thread, Read.Data.Cut});
  }

  void visit(const lane::Artifact &Read) {
    if (Artifacts)
      Artifacts({Names.record(Read.Task, Read.Job, Read.Ticks),
                 Read.Name.marked(), Read.Data.Bytes, "", Read.Data.Cut});
  }

private:
  ChunkFile &File;
  Catalog &Names;
  const Survey &Known;
  Channel<records::Spawn> Spawns;
  Channel<records::Compile> Compiles;
  Channel<records::CompileWait> Waits;
  Channel<records::Sample> Samples;
  Channel<records::Event> Events;
  Channel<records::Artifact> Artifacts;
  uint32_t Thread = 0;
};

struct JobFinder : lane::Visitor {
  Catalog &Names;
  const DenseSet<uint64_t> &Wanted;

  using Visitor::visit;
  void visit(const lane::Job &Read) {
    if (Wanted.contains(Read.Number))
      Names.addJob(Read.Number, Read.Task, Read.Name);
  }
};

struct SpawnFinder : lane::Visitor {
  /// By task: its spawn, and the thread of that.
  DenseMap<uint64_t, std::pair<lane::Spawn, uint32_t>> Wanted;
  uint32_t Thread = 0;

  using Visitor::visit;
  void visit(const lane::Thread &Read) { Thread = Read.System; }
  void visit(const lane::Spawn &Read) {
    if (auto Found = Wanted.find(Read.Task); Found != Wanted.end())
      Found->second = {Read, Thread};
  }
};

} // namespace

bool native::wantsLaneRecords(const Sink &Into) {
  using namespace records;
  return Into.wants<Spawn, Compile, CompileWait, Sample, Event, Artifact>();
}

void native::deliverLaneRecords(ChunkFile &File, Catalog &Names,
                                const Survey &Known, Sink &Into) {
  Translator Pass(File, Names, Known, Into);
  lane::visitAll(File, Pass);
}

void native::findJobs(ChunkFile &File, Catalog &Names,
                      const DenseSet<uint64_t> &Wanted) {
  DenseSet<uint64_t> Lacking;
  for (uint64_t Job : Wanted)
    if (Job && !Names.job(Job))
      Lacking.insert(Job);
  JobFinder Pass{{}, Names, Lacking};
  if (!Lacking.empty())
    lane::visitAll(File, Pass);
}

void native::deliverRunningTasks(ChunkFile &File, Catalog &Names,
                                 const Survey &Known, Sink &Into) {
  SpawnFinder Pass;
  for (const OpenSlice &Open : Known.Open)
    if (Names.task(Open.Task))
      Pass.Wanted[Open.Task].first.Task = Open.Task;
  if (Pass.Wanted.empty())
    return;
  lane::visitAll(File, Pass);

  DenseSet<uint64_t> Jobs;
  for (const auto &[Task, Found] : Pass.Wanted)
    Jobs.insert(Found.first.Job);
  findJobs(File, Names, Jobs);

  for (const OpenSlice &Open : Known.Open) {
    if (!Names.task(Open.Task))
      continue;
    auto [Spawned, Thread] = Pass.Wanted[Open.Task];
    Into.channel<records::RunningTask>()(
        {spawnRecord(Names, Spawned, Thread), Open.On.System,
         File.nanoseconds(Open.End - Open.Begin)});
  }
}
