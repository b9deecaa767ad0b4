// A round reads the rows, then the records that are new, and then delivers what
// is done. Retirement.cpp says why that order matters.

#include "reader/follow/FollowedLog.h"
#include "reader/Caveat.h"
#include "reader/native/Ending.h"
#include "reader/native/NativeFormat.h"
#include "reader/native/Registries.h"
#include "reader/native/Rows.h"
#include "reader/native/Totals.h"
#include "reader/native/UnseenCompilers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace std::chrono_literals;
using namespace tasktrail;
using namespace tasktrail::native;

/// A round with more bytes than this delivers as it goes, in steps of these.
constexpr uint64_t LongRound = 512 << 10, SweepEvery = 128 << 10;

FollowedLog::FollowedLog(std::unique_ptr<Input> Opened, Sink &Into)
    : Bytes(std::move(Opened)), Into(Into), File(*Bytes, Own), Names(File, Own),
      Jobs(File, Names, Into, Own), Records(File, Names, Jobs) {
  using namespace records;
  Own.Note = Into.Note;
  Own.watch<CounterName>(Into.channel<CounterName>());
  // The catalog keeps these only if they are wanted.
  if (Into.wants<ThreadName>())
    Own.watch<ThreadName>([](const ThreadName &) {});
  Own.watch<StageTotals>(
      [this](const StageTotals &Each) { Stages.push_back(Each); });
  Own.watch<Caveat>([this](const Caveat &Given) {
    if (CaveatsSaid.emplace(Given.Name).second)
      this->Into.channel<Caveat>()(Given);
  });
  Own.watch<Problem>([this](const Problem &Given) {
    uint64_t &Said = ProblemsSaid[std::string(Given.Name)];
    if (Given.Count > Said)
      this->Into.problem(Given.Proc, Given.Name, Given.Detail,
                         Given.Count - std::exchange(Said, Given.Count));
  });
}

Error FollowedLog::open() {
  if (Error Failed = File.readHeader())
    return Failed;
  if (header().Version < format::Version)
    return fileError(Bytes->name(),
                     "the log has an older format or a damaged header, and "
                     "cannot be followed");
  Described = describeProcess(File, Into.save(Bytes->name()));
  findEnding(File, Described);
  KnownTicks = header().EndTicks;
  KnownAt = Clock::now();
  return Error::success();
}

uint64_t FollowedLog::endUnixNs() {
  uint64_t Ticks = KnownTicks;
  if (!Ticks) {
    File.listTables();
    Ticks = File.LatestTicks;
  }
  return header().StartUnixNs + File.timeOf(Ticks);
}

/// The system's time may be set, so it serves only until a record has come.
uint64_t FollowedLog::nowTicks() const {
  if (!Names.Proc->Live)
    return std::max(KnownTicks, Jobs.LastTicks);
  uint64_t Ns = std::chrono::nanoseconds(Clock::now() - KnownAt).count();
  return std::max(Jobs.LastTicks,
                  KnownTicks +
                      uint64_t((__uint128_t(Ns) << 32) / header().TickScale));
}

void FollowedLog::noteLosses() {
  auto [Overtaken, Damaged] = std::exchange(File.Lost, {});
  if (Overtaken)
    Jobs.noteLoss(header().OverwrittenTicks);
  if (Overtaken && header().OverwrittenTicks >= ExpendableUntil) {
    Into.problem(
        Names.Proc, "overtaken",
        formatv("{0}: the ring has overtaken this reader, so some of the work "
                "before second {1:f1} of the run is missing; a larger max_size "
                "leaves it more time",
                Bytes->name(),
                double(File.timeOf(header().OverwrittenTicks)) / 1e9));
  }
  if (Damaged) {
    Jobs.noteLoss(std::max(File.LatestTicks, nowTicks()));
    Into.problem(Names.Proc, "damaged_chunk",
                 Bytes->name() + ": a chunk is damaged, and is left out",
                 Damaged);
  }
}

/// The sink keeps the process for its subscribers, who may not change it.
records::Process &FollowedLog::process() {
  return const_cast<records::Process &>(*Names.Proc);
}

bool FollowedLog::hasEnded() {
  bool Marked =
      File.ended() || header().DeathUnixNs || File.Shrunk || File.isSnapshot();
  // To read a process's maps holds up its own calls of mmap.
  if (!Marked && (Hidden || Clock::now() - LastChange < 500ms))
    return false;
  LastChange = Clock::now();
  records::Process &Proc = process();
  Proc.Live = false;
  Proc.Ended |= File.ended();
  findEnding(File, Proc);
  Proc.Live &= !File.Shrunk;
  if (!Proc.Live)
    KnownTicks = header().EndTicks;
  return !Proc.Live;
}

void FollowedLog::readDefinitions() {
  Names.read(Described);
  Jobs.Counts.Records += Names.Records;
}

void FollowedLog::readRows() {
  Survey Known(File, Names, {});
  Rows.emplace(File, Names, Known);
}

bool FollowedLog::readRound(function_ref<bool()> GoOn) {
  bool First = !Names.Proc;
  if (First) {
    File.listTails();
    readDefinitions();
    Names.Proc = &Into.beginProcess(Described);
    File.announce(*Names.Proc);
    Jobs.noteLoss(header().OverwrittenTicks);
    if (header().OverwrittenTicks)
      ExpendableUntil = File.LatestTicks;
    if (Described.Attached)
      Own.channel<Caveat>()(attachedLate(*Names.Proc));
    if (countsTasks(*Names.Proc))
      Own.channel<Caveat>()(tasksOnlyCounted(*Names.Proc));
    deliverUnseenCompilers(Names, Own);
  }
  File.listTables();
  Ended = Ended || hasEnded();
  if (Clock::now() >= NextCheck || Ended) {
    NextCheck = Clock::now() + 1s;
    File.reportHeaderState();
    if (File.lossy() && !std::exchange(Full, true))
      Jobs.noteLoss(UINT64_MAX);
  }
  noteLosses();
  uint64_t BeforeRows = File.LatestTicks, RoundBegan = nowTicks();
  readRows();
  Jobs.beginRound(*Rows);

  File.listTails();
  Clock::time_point Listed = Clock::now();
  readDefinitions();
  uint64_t Backlog = Records.backlog(), NextSweep = SweepEvery;
  LastUses Ahead;
  if (Backlog > LongRound)
    Records.lookAhead(Ahead);
  uint64_t LastBefore = Jobs.LastTicks;
  noteLosses();
  if (!Records.run([&](uint64_t Ticks, uint64_t BytesRead) {
        noteLosses();
        if (Backlog <= LongRound || BytesRead < NextSweep)
          return true;
        Ahead.ReadUntil = std::min(Ticks, BeforeRows);
        Jobs.sweep(Ticks, &Ahead);
        NextSweep =
            BytesRead + std::max<uint64_t>(SweepEvery, Jobs.sweepSize());
        Into.Progress(double(BytesRead) / double(Backlog));
        return GoOn();
      }))
    return false;

  if (Backlog)
    LastChange = Clock::now();
  if (!First && !Ended && Jobs.LastTicks > LastBefore) {
    Hidden |= !std::exchange(process().Live, true);
    KnownTicks = Jobs.LastTicks;
    KnownAt = Listed;
  }
  Jobs.sweep(RoundBegan);
  // A thread may go on writing while the exit handlers run.
  Over = Ended && !Backlog;
  return true;
}

void FollowedLog::deliverMoment(bool Last) {
  if (!Rows || (!Last && !Into.wants<Moment>()))
    return;
  Moment Now{Names.Proc, File.timeOf(nowTicks()), Last, {}, {}, {}};
  if (Last)
    Now.Threads = std::move(Names.ThreadNames);
  File.listTables();
  Stages.clear();
  deliverTotals(File, Names, Own, UINT64_MAX);
  if (!Into.Chosen)
    Now.Stages = Stages;
  Jobs.describe(Now);
  Into.channel<Moment>()(Now);
}

void FollowedLog::readOpenSlices(Survey &Known, uint64_t EndTicks) {
  for (auto &[Lane, Thread] : readThreadStates(File)) {
    for (const OpenCompile &Open : findOpenCompiles(Names, Thread, EndTicks))
      Jobs.addOpenCompile(Open);
    erase_if(Thread.Open, [](const format::ScopeRow &Row) {
      return Row.Site || !Row.task();
    });
    uint64_t InnerStart = EndTicks;
    for (const format::ScopeRow &Row : reverse(Thread.Open)) {
      OpenSlice Open{{Row.task(), Row.job(), Row.StartTicks,
                      std::max(EndTicks, Row.StartTicks),
                      Row.NestedTicks + EndTicks - InnerStart},
                     {Thread.Thread.System, Thread.Thread.Number}};
      if (!Jobs.addOpenSlice(Open))
        continue;
      Known.Open.push_back(Open);
      InnerStart = std::min(EndTicks, Row.StartTicks);
    }
  }
}

/// A registration has its state at the end, and a ring keeps them all.
void FollowedLog::deliverWhatWaitsForTheEnd() {
  for (const records::StageTotals &Each : Stages)
    Into.channel<records::StageTotals>()(Each);
  if (Into.wants<records::Registration, records::Duplicate>()) {
    Sink Quiet;
    ChunkFile Whole(*Bytes, Quiet);
    consumeError(Whole.readHeader());
    Whole.listChunks();
    Catalog AllNames(Whole, Own);
    AllNames.read(Described);
    AllNames.Proc = Names.Proc;
    deliverRegistrations(Whole, AllNames, Into, Jobs.Counts);
  }
  Jobs.Counts.Proc = Names.Proc;
  Jobs.Counts.EndNs = Rows->EndNs;
  Into.channel<records::Census>()(Jobs.Counts);
}

void FollowedLog::finish(bool Continued) {
  File.Continued = Continued;
  File.reportHeaderState();
  if (!Names.Proc->Live)
    reportUncleanExit(File, *Names.Proc);
  if (File.Shrunk)
    File.problem("truncated", "the log has been cut off");
  uint64_t EndTicks = nowTicks();
  File.listTables();
  Survey Known(File, Names, {});
  Known.Open.clear();
  Known.Counts.EndNs = File.timeOf(EndTicks);
  readOpenSlices(Known, EndTicks);
  Rows.emplace(File, Names, Known);
  Jobs.finish(*Rows, EndTicks);
  deliverMoment(/*Last=*/true);
  if (!Into.Chosen)
    deliverWhatWaitsForTheEnd();
}
