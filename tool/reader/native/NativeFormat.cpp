// Reads tasktrail's own format, making only the passes that the sink needs.

#include "reader/native/NativeFormat.h"
#include "reader/Caveat.h"
#include "reader/Joins.h"
#include "reader/Log.h"
#include "reader/native/Assembly.h"
#include "reader/native/Ending.h"
#include "reader/native/JoinPasses.h"
#include "reader/native/LaneRecords.h"
#include "reader/native/Registries.h"
#include "reader/native/Shortcuts.h"
#include "reader/native/Snapshot.h"
#include "reader/native/Totals.h"
#include "reader/native/UnfinishedJobs.h"
#include "reader/native/UnseenCompilers.h"
#include <cstring>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

constexpr StringLiteral FormatName = "tasktrail";

records::Process native::describeProcess(const ChunkFile &File,
                                         std::string_view Path) {
  const format::FileHeader &Header = File.header();
  records::Process Described;
  Described.Pid = Header.Pid;
  Described.ParentPid = Header.ParentPid;
  if (Header.Rank >= 0)
    Described.Rank = Header.Rank;
  Described.Path = Path;
  Described.Format = FormatName;
  Described.StartUnixNs = Header.StartUnixNs;
  Described.Ended = File.ended() || File.Continued || File.isSnapshot();
  Described.OverwrittenNs = File.timeOf(Header.OverwrittenTicks);
  Described.Attached = Header.Flags & format::HeaderAttached;
  return Described;
}

static Error readLog(Input &Original, Sink &Into) {
  std::unique_ptr<Input> Steady = steadyCopy(Original);
  Input &Bytes = Steady ? *Steady : Original;
  ChunkFile File(Bytes, Into);
  if (Error Failed = File.readHeader())
    return Failed;
  if (auto Best = Into.Clocks.find(File.header().Identity.ClockId);
      Best != Into.Clocks.end())
    File.adopt(Best->second);
  const format::LogIdentity &Identity = File.header().Identity;
  bool Restarted = false;
  for (const auto &[Id, Image] :
       make_range(Into.Images.equal_range(Identity.ProcessId)))
    if (Image.StartTicks > File.header().StartTicks) {
      File.Continued = true;
      Restarted |= Image.ProgramId && Image.ProgramId == Identity.ProgramId;
    }
  records::Process Described = describeProcess(File, Into.save(Bytes.name()));
  if (!Into.selects(Described.Rank))
    return Error::success();

  bool Assembling = wantsAssembly(Into), Translating = wantsLaneRecords(Into);
  File.ExpectedPasses += Assembling + Translating;
  File.listChunks();
  // Its registrations are made again in the next log, and it has nothing else.
  if (Restarted && !File.ended() && !File.has(format::ChunkKind::Lane)) {
    Into.Note(Bytes.name() + " is left out: the program started itself "
                             "again before it ran a task");
    return Error::success();
  }
  findEnding(File, Described);
  Catalog Names(File, Into);
  Names.read(Described);
  Names.Proc = &Into.beginProcess(std::move(Described));
  File.announce(*Names.Proc);
  reportUncleanExit(File, *Names.Proc);
  if (Into.wantsOnly<records::Process>())
    return Error::success();
  if (Into.Joined && Into.Joined->phase() != Joins::Phase::Done) {
    offerJobs(File, Names, Into);
    return Error::success();
  }

  if (Names.Proc->Attached)
    Into.channel<Caveat>()(attachedLate(*Names.Proc));
  for (const records::ThreadName &Named : Names.ThreadNames)
    Into.channel<records::ThreadName>()(Named);
  if (Into.query())
    passByUnselectedChunks(File, Names, Into);
  Survey::Needs Wanted;
  Wanted.LastUses = Assembling;
  Wanted.ProfiledSpawns = File.format1() && Into.wants<records::Sample>();
  Wanted.Counters = Into.wants<records::CounterName>();
  Wanted.Checks = !Into.query();
  Wanted.Census = Into.wants<records::Census>();
  Wanted.Unstarted = Into.wants<records::UnfinishedJob>();
  Wanted.OpenCompiles = true;
  Survey Known(File, Names, Wanted);
  deliverRegistrations(File, Names, Into, Known.Counts);
  deliverTotals(File, Names, Into, Known.Counts.Tasks);
  deliverUnseenCompilers(Names, Into);
  if (Translating)
    deliverLaneRecords(File, Names, Known, Into);
  if (Assembling || Into.wants<records::Wait, records::UnfinishedJob>()) {
    OpenWork Open(File, Names, Known);
    Open.deliverWaits(Names, Into);
    if (Assembling)
      assemble(File, Names, Known, Open, Into);
    if (Into.wants<records::UnfinishedJob>())
      deliverUnfinishedJobs(File, Names, Known, Open, Into);
  }
  if (Into.wants<records::RunningTask>())
    deliverRunningTasks(File, Names, Known, Into);

  if (Names.Undefined && !File.lossy() && File.ended())
    File.problem("undefined_name", "a site, stage or stack is never defined");
  Known.Counts.Proc = Names.Proc;
  if (Into.Joined)
    Known.Counts.Jobs -= std::min(Known.Counts.Jobs,
                                  Into.Joined->partsBegunIn(Names.Proc->Index));
  Known.Counts.Records += Names.Records;
  Into.channel<records::Census>()(Known.Counts);
  return Error::success();
}

/// Start may end inside the header.
static format::FileHeader headerIn(StringRef Start) {
  format::FileHeader Header = {};
  std::memcpy(&Header, Start.data(), std::min(Start.size(), sizeof(Header)));
  return Header;
}

/// By rank, and then parents before their children.
static std::pair<int64_t, uint64_t> order(StringRef Start) {
  format::FileHeader Header = headerIn(Start);
  return {Header.Rank, Header.StartUnixNs};
}

static SharedClock clockOf(StringRef Start) {
  format::FileHeader Header = headerIn(Start);
  if (Header.HeaderSize < sizeof(Header))
    return {};
  return {Header.Identity.ClockId, Header.MeasuredTicks, Header.TickScale,
          Header.StartTicks, Header.StartUnixNs};
}

static ProcessImage imageOf(StringRef Start) {
  format::FileHeader Header = headerIn(Start);
  if (Header.HeaderSize < sizeof(Header))
    return {};
  return {Header.Identity.ProcessId, Header.Identity.ProgramId,
          Header.StartTicks};
}

static bool mayJoin(StringRef Start) {
  format::FileHeader Header = headerIn(Start);
  return Header.HeaderSize >= sizeof(Header) && mayHaveParts(Header);
}

static const Registered<InputFormat>
    Entry({FormatName,
           [](StringRef Start, StringRef) { return startsLikeLog(Start); },
           readLog, /*HasMagic=*/true, order, clockOf, imageOf, mayJoin});
