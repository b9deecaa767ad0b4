// The life of a log: its start, forks and its end.
//
// Every log begins buffered: its segments are anonymous memory. Starting the
// run writes them out in one call and maps the file over the same addresses, so
// that no pointer into a chunk changes. Nothing may write in between, which is
// why hooks hold the Lock for as long as the log is buffered.

#include "log/Log.h"
#include "base/Clock.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "base/Memory.h"
#include "base/Message.h"
#include "log/Handover.h"
#include "log/Identity.h"
#include "log/Mapping.h"
#include "log/Numbers.h"
#include "log/ParentHeader.h"
#include "log/Ring.h"
#include "log/Unwritten.h"
#include <unistd.h>

namespace tasktrail::rt {

using namespace format;

/// Where the chunks that hold more than the process's description begin.
static uint64_t FirstRecord TASKTRAIL_GUARDED;
static std::atomic<uint64_t> RunStart;
static uint64_t FirstTask TASKTRAIL_GUARDED = 1;
static uint64_t FirstJob TASKTRAIL_GUARDED = 1;
static uint64_t ParentLosses[MaxLosses] TASKTRAIL_GUARDED;
/// What countUnwritten has counted so far.
static Unwritten CountedAsLost TASKTRAIL_GUARDED;

uint64_t runNanoseconds() {
  uint64_t Start = RunStart.load(std::memory_order_relaxed);
  return Start ? toNanoseconds(std::max(readTicks(), Start) - Start) : 0;
}

static void identifyProcess() TASKTRAIL_NEEDS_LOCK {
  Log.Header->Pid = getpid();
  Log.Header->ParentPid = getppid();
  Log.Header->FixedChecksum =
      crc32c(Log.Header, offsetof(FileHeader, FixedChecksum));
}

static void copyLosses() TASKTRAIL_NEEDS_LOCK {
  for (size_t Kind = 0; Kind != MaxLosses; ++Kind)
    Log.Header->Losses[Kind] = LossCounts[Kind] - ParentLosses[Kind];
}

static void bufferNewLog() TASKTRAIL_NEEDS_LOCK {
  bool Forked = StateOfLog != LogState::None;
  Log.Taken = {};
  StateOfLog = LogState::Failed;
  if (!addSegment(0)) {
    complain(-ENOMEM);
    return;
  }
  Log.Header = reinterpret_cast<FileHeader *>(Log.Segments[0].Memory);
  copyBytes(Log.Header->Magic, Magic, sizeof(Magic));
  Log.Header->Version = Version;
  Log.End = Log.Header->End = Log.Header->HeaderSize = sizeof(FileHeader);
  Log.Header->Rank = Process.Rank;
  Log.Header->Flags = (keepsLast() ? HeaderRing : 0U) |
                      (Process.Attached ? HeaderAttached : 0U);
  Log.Header->FirstTask = FirstTask;
  copyLosses();
  Log.Header->FirstJob = FirstJob;
  logTickScale();
  StateOfLog = LogState::Buffered;
  // A forked child has been recording since a little before its first chunk.
  Log.Header->StartTicks = Process.OriginTicks;
  Log.Header->StartUnixNs = readNanoseconds(CLOCK_REALTIME) -
                            toNanoseconds(readTicks() - Log.Header->StartTicks);
  Log.Header->Identity = identifyNewLog(Forked);
  identifyProcess();
  notifyListeners(Occasion::LogBegun);
  FirstRecord = Log.End;
}

/// Returns the failure, having mapped as much as reached the disk.
static long writeBufferedLog() TASKTRAIL_NEEDS_LOCK {
  iovec Parts[MaxSegments];
  for (unsigned I = 0; I != Log.SegmentCount; ++I) {
    const Segment &Part = Log.Segments[I];
    uint64_t End = std::clamp(Log.End, Part.Offset, Part.end());
    Parts[I] = {Part.Memory, End - Part.Offset};
  }
  long Error = Log.File.create(Process.Rank);
  if (!Error)
    Error = Log.File.write(Parts, static_cast<int>(Log.SegmentCount));
  if (Log.File.size() < sizeof(FileHeader)) {
    if (!Log.File.giveUp(Error))
      countMissingChild();
    return Error;
  }
  uint64_t Backed = Error ? roundUp(Log.File.size(), pageSize()) : UINT64_MAX;
  for (unsigned I = 0; I != Log.SegmentCount && Log.Segments[I].Offset < Backed;
       ++I) {
    const Segment &Part = Log.Segments[I];
    if (long Failure = Log.File.map(Part.Memory, Part.Offset,
                                    std::min(Part.Size, Backed - Part.Offset)))
      return Failure;
  }
  return Error;
}

/// After a failed first write, chunks past the end of the file go on filling in
/// memory. So this runs then, and again at exit.
static void countUnwritten() TASKTRAIL_NEEDS_LOCK {
  if (StateOfLog != LogState::Failed || !Log.Header || !Log.File.size())
    return;
  Unwritten Lost;
  for (unsigned I = 0; I != Log.SegmentCount; ++I) {
    const Segment &Part = Log.Segments[I];
    uint64_t Start = std::max<uint64_t>(Part.Offset, sizeof(FileHeader));
    Lost.addChunks(Part.Memory + Start - Part.Offset,
                   std::clamp(Log.End, Start, Part.end()) - Start,
                   std::max(Log.File.size(), Start) - Start);
  }
  if (Lost.Records > CountedAsLost.Records)
    countLoss(Loss::DroppedRecords, Lost.Records - CountedAsLost.Records);
  if (Lost.StageRows > CountedAsLost.StageRows)
    countLoss(Loss::TotalsLost, Lost.StageRows - CountedAsLost.StageRows);
  CountedAsLost = Lost;
}

void startRun() {
  if (!isLogBuffered())
    return;
  Lock Guard;
  if (!isLogBuffered())
    return;
  KeepErrno Keep;
  claimBufferedLog();
  long Error = writeBufferedLog();
  releaseParentHeader();
  StateOfLog = Error ? LogState::Failed : LogState::Open;
  if (Error)
    complain(Error);
  countUnwritten();
  if (!RunStart)
    RunStart = readTicks();
  // Until the process is settled, other threads must find the gate shut.
  if (Gate.Settled)
    openGate();
}

void openInChild() {
  if (StateOfLog != LogState::Unopened)
    return;
  bufferNewLog();
  startRun();
}

void prepareLog() {
  Log.File.chooseFolder(Process.Given.Dir);
  // The first fence takes milliseconds once there are other threads.
  if (keepsLast())
    fenceAllThreads();
  Process.OriginTicks = readTicks();
  bufferNewLog();
  if (Process.Given.Start == StartMode::Now)
    startRun();
  else
    offerBufferedLog();
}

static void logLosses() TASKTRAIL_NEEDS_LOCK {
  openInChild();
  if (!Log.Header)
    return;
  HeaderUpdate Changing;
  copyLosses();
}
TASKTRAIL_LISTEN(LossCounted, logLosses);

void addLogTrait(uint32_t Trait) {
  Lock Guard;
  if (Log.Header)
    Log.Header->Traits |= Trait;
}

static void unmapLog() TASKTRAIL_NEEDS_LOCK {
  for (unsigned I = 0; I != Log.SegmentCount; ++I)
    unmapPages(Log.Segments[I].Memory, Log.Segments[I].Size);
  Log.SegmentCount = 0;
  Log.Header = nullptr;
  Log.File.forget();
  ++Process.LogGeneration;
  copyBytes(ParentLosses, LossCounts, sizeof(ParentLosses));
  FirstTask = NextTaskNumber;
  FirstJob = nextJobNumber();
}

void dropLog() {
  unmapLog();
  releaseParentHeader();
  StateOfLog = LogState::None;
  RunStart = 0;
  Log.Complained = false;
  CountedAsLost = {};
}

static void forgetParentLog() TASKTRAIL_NEEDS_LOCK {
  if (StateOfLog == LogState::None)
    return;
  bool WasBuffered = isLogBuffered();
  if (WasBuffered && inheritBufferedLog()) {
    Log.Header->Identity = bindToProcess(Log.Header->Identity);
    identifyProcess();
    offerBufferedLog();
    return;
  }
  if (isLogOpen()) {
    keepParentHeader(Log.Header);
    Log.Segments[0].Memory += pageSize();
    Log.Segments[0].Size -= pageSize();
  }
  unmapLog();
  Process.OriginTicks = readTicks();
  if (WasBuffered) {
    bufferNewLog();
    offerBufferedLog();
  } else if (StateOfLog != LogState::Failed) {
    StateOfLog = LogState::Unopened;
  }
}
TASKTRAIL_LISTEN(Forked, forgetParentLog);

void endLog() {
  if (isLogBuffered()) {
    if (Log.End != FirstRecord)
      warn("no task ran, so no log was written; start=now writes one anyway");
    return;
  }
  if (!Log.Header)
    return;
  countUnwritten();
  {
    HeaderUpdate Changing;
    logTickScale();
    Log.Header->EndTicks = readTicks();
    Log.Header->Flags |= HeaderEnded;
  }
  Log.File.trim(Log.End);
}

} // namespace tasktrail::rt
