// Lays chunks out in segments, each of which stands for a range of the file.
//
// Every log begins buffered: its segments are anonymous memory. Starting the
// run writes them out in one call and maps the file over the same addresses, so
// that no pointer into a chunk changes. Nothing may write in between, which is
// why hooks hold the Lock for as long as the log is buffered.

#include "log/Log.h"
#include "base/Assert.h"
#include "base/Clock.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "base/Memory.h"
#include "log/Handover.h"
#include "log/Identity.h"
#include "log/LogFile.h"
#include "log/LongJobs.h"
#include "log/Numbers.h"
#include "log/ParentHeader.h"
#include "log/Ring.h"
#include "log/Truncation.h"
#include "log/Unwritten.h"
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace tasktrail::rt {

using namespace format;

namespace {

enum class LogState : uint8_t {
  None,
  /// A forked child that has no record yet.
  Unopened,
  Buffered,
  Open,
  /// No more chunks. Those that exist stay writable, some only in memory.
  Failed,
};

constexpr uint64_t FirstSegmentSize = 1 << 20;
/// Each segment doubles the total, so this covers any max_size.
constexpr unsigned MaxSegments = 40;
/// Disk space that ordinary chunks leave to essential ones.
constexpr uint64_t DiskHeadroom = 32 << 10;
constexpr uint64_t LargestFileStep = 8 << 20;
/// Smaller chunks are not worth a system call to fault in or to let go.
constexpr uint32_t LargeChunk = 32 << 10;

/// Of a ring.
struct SpaceTaken {
  /// Bytes that never give way, and the registrations among them.
  uint64_t Permanent, Registry;
  /// The file can grow no more, so the ring is smaller than max_size.
  bool DiskFull;
};

} // namespace

static std::atomic<LogState> State;
static LogFile File TASKTRAIL_GUARDED;
static Segment Segments[MaxSegments] TASKTRAIL_GUARDED;
static unsigned SegmentCount TASKTRAIL_GUARDED;
static FileHeader *Header TASKTRAIL_GUARDED;
/// Where the last chunk ends. Another program can empty the file at any moment,
/// so no size or address is ever read back from the mapping.
static uint64_t LogEnd TASKTRAIL_GUARDED;
/// Where the chunks that hold more than the process's description begin.
static uint64_t FirstRecord TASKTRAIL_GUARDED;
static std::atomic<uint64_t> RunStart;
static uint64_t FirstTask TASKTRAIL_GUARDED = 1;
static uint64_t FirstJob TASKTRAIL_GUARDED = 1;
static uint64_t ParentLosses[MaxLosses] TASKTRAIL_GUARDED;
static uint64_t ChunkCount TASKTRAIL_GUARDED;
static SpaceTaken Taken TASKTRAIL_GUARDED;
static bool Complained TASKTRAIL_GUARDED;
/// What countUnwritten has counted so far.
static Unwritten CountedAsLost TASKTRAIL_GUARDED;

bool isLogBuffered() { return State == LogState::Buffered; }
bool isLogOpen() { return State == LogState::Open; }

uint64_t runNanoseconds() {
  uint64_t Start = RunStart.load(std::memory_order_relaxed);
  return Start ? toNanoseconds(std::max(readTicks(), Start) - Start) : 0;
}

/// Changes the header's state. After the process has ended the state has a
/// checksum, which must not be wrong at whichever instruction it dies.
template <class Change>
static void updateHeader(Change Apply) TASKTRAIL_NEEDS_LOCK {
  uint32_t Flags = Header->Flags & ~HeaderSealed;
  __atomic_store_n(&Header->Flags, Flags, __ATOMIC_RELAXED);
  std::atomic_thread_fence(std::memory_order_release);
  Apply();
  if (!(Flags & HeaderEnded))
    return;
  FileHeader Sealed = *Header;
  Sealed.Flags |= HeaderSealed;
  Header->StateChecksum =
      crc32c(&Sealed.TickScale, offsetof(FileHeader, StateChecksum) -
                                    offsetof(FileHeader, TickScale));
  __atomic_store_n(&Header->Flags, Sealed.Flags, __ATOMIC_RELEASE);
}

static void complain(long Error) TASKTRAIL_NEEDS_LOCK {
  if (!std::exchange(Complained, true) && Error != LogFile::Truncated)
    warn("cannot write the log %s: %s; the program carries on", File.path(),
         describeError(Error));
  countLoss(Loss::WriteFailed);
}

static bool addSegment(uint64_t Needed) TASKTRAIL_NEEDS_LOCK {
  uint64_t Offset = SegmentCount ? Segments[SegmentCount - 1].end() : 0;
  uint64_t Size =
      roundUp(std::max({FirstSegmentSize, Offset, Needed}), LargestPageSize);
  auto *Memory = static_cast<char *>(mapPages(Size));
  if (!Memory)
    return false;
  if (isLogOpen()) {
    if (long Error = File.map(Memory, Offset, Size)) {
      unmapPages(Memory, Size);
      complain(Error);
      return false;
    }
    // The kernel keeps the pages, but they stop counting as the program's.
    for (unsigned I = 0; I != SegmentCount; ++I)
      advisePages(Segments[I].Memory, Segments[I].Size, MADV_DONTNEED);
  }
  Segments[SegmentCount] = {Memory, Offset, Size};
  std::atomic_signal_fence(std::memory_order_seq_cst);
  ++SegmentCount;
  return true;
}

static void logTickScale() TASKTRAIL_NEEDS_LOCK {
  refineTickScale();
  Header->TickScale = tickScale();
  Header->MeasuredTicks = tickScaleMeasuredOver();
}

static void identifyProcess() TASKTRAIL_NEEDS_LOCK {
  Header->Pid = getpid();
  Header->ParentPid = getppid();
  Header->FixedChecksum = crc32c(Header, offsetof(FileHeader, FixedChecksum));
}

static void copyLosses() TASKTRAIL_NEEDS_LOCK {
  for (size_t Kind = 0; Kind != MaxLosses; ++Kind)
    Header->Losses[Kind] = LossCounts[Kind] - ParentLosses[Kind];
}

static void bufferNewLog() TASKTRAIL_NEEDS_LOCK {
  bool Forked = State != LogState::None;
  ChunkCount = 0;
  Taken = {};
  State = LogState::Failed;
  if (!addSegment(0)) {
    complain(-ENOMEM);
    return;
  }
  Header = reinterpret_cast<FileHeader *>(Segments[0].Memory);
  copyBytes(Header->Magic, Magic, sizeof(Magic));
  Header->Version = Version;
  LogEnd = Header->End = Header->HeaderSize = sizeof(FileHeader);
  Header->Rank = Process.Rank;
  Header->Flags = (keepsLast() ? HeaderRing : 0U) |
                  (Process.Attached ? HeaderAttached : 0U);
  Header->FirstTask = FirstTask;
  copyLosses();
  Header->FirstJob = FirstJob;
  logTickScale();
  State = LogState::Buffered;
  // A forked child has been recording since a little before its first chunk.
  Header->StartTicks = Process.OriginTicks;
  Header->StartUnixNs = readNanoseconds(CLOCK_REALTIME) -
                        toNanoseconds(readTicks() - Header->StartTicks);
  Header->Identity = identifyNewLog(Forked);
  identifyProcess();
  notifyListeners(Occasion::LogBegun);
  FirstRecord = LogEnd;
}

/// Returns the failure, having mapped as much as reached the disk.
static long writeBufferedLog() TASKTRAIL_NEEDS_LOCK {
  iovec Parts[MaxSegments];
  for (unsigned I = 0; I != SegmentCount; ++I) {
    const Segment &Part = Segments[I];
    uint64_t End = std::clamp(LogEnd, Part.Offset, Part.end());
    Parts[I] = {Part.Memory, End - Part.Offset};
  }
  long Error = File.create(Process.Rank);
  if (!Error)
    Error = File.write(Parts, static_cast<int>(SegmentCount));
  if (File.size() < sizeof(FileHeader)) {
    if (!File.giveUp(Error))
      countMissingChild();
    return Error;
  }
  uint64_t Backed = Error ? roundUp(File.size(), pageSize()) : UINT64_MAX;
  for (unsigned I = 0; I != SegmentCount && Segments[I].Offset < Backed; ++I) {
    const Segment &Part = Segments[I];
    if (long Failure = File.map(Part.Memory, Part.Offset,
                                std::min(Part.Size, Backed - Part.Offset)))
      return Failure;
  }
  return Error;
}

/// After a failed first write, chunks past the end of the file go on filling in
/// memory. So this runs then, and again at exit.
static void countUnwritten() TASKTRAIL_NEEDS_LOCK {
  if (State != LogState::Failed || !Header || !File.size())
    return;
  Unwritten Lost;
  for (unsigned I = 0; I != SegmentCount; ++I) {
    const Segment &Part = Segments[I];
    uint64_t Start = std::max<uint64_t>(Part.Offset, sizeof(FileHeader));
    Lost.addChunks(Part.Memory + Start - Part.Offset,
                   std::clamp(LogEnd, Start, Part.end()) - Start,
                   std::max(File.size(), Start) - Start);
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
  State = Error ? LogState::Failed : LogState::Open;
  if (Error)
    complain(Error);
  countUnwritten();
  if (!RunStart)
    RunStart = readTicks();
  // Until the process is settled, other threads must find the gate shut.
  if (Gate.Settled)
    openGate();
}

static void openInChild() TASKTRAIL_NEEDS_LOCK {
  if (State != LogState::Unopened)
    return;
  bufferNewLog();
  startRun();
}

void prepareLog() {
  File.chooseFolder(Process.Given.Dir);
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
  if (Header)
    updateHeader([]() TASKTRAIL_NEEDS_LOCK { copyLosses(); });
}
TASKTRAIL_LISTEN(LossCounted, logLosses);

static uint16_t headerSizeOf(ChunkKind Kind) {
  return sizeof(ChunkHeader) + (hasSummary(Kind) ? sizeof(ChunkSummary) : 0);
}

static bool isStamped(ChunkKind Kind) {
  return keepsLast() && hasSummary(Kind);
}

static Chunk makeChunk(char *Memory, const ChunkRequest &Request,
                       uint64_t Size) TASKTRAIL_NEEDS_LOCK {
  TASKTRAIL_ASSERT(Size % ChunkAlignment == 0);
  auto *Placed = reinterpret_cast<ChunkHeader *>(Memory);
  ChunkHeader Fields = {};
  Fields.Kind = Request.Kind;
  Fields.Magic = ChunkMagic;
  Fields.Size = static_cast<uint32_t>(Size);
  Fields.Lane = Request.Lane;
  Fields.BaseTicks = Request.BaseTicks;
  Fields.HeaderSize = headerSizeOf(Request.Kind);
  Fields.Sequence = ChunkCount += Request.Kind != ChunkKind::Padding;
  Fields.HeaderChecksum = Fields.checksumOfFixedPart();
  Fields.Magic = 0;
  *Placed = Fields;
  __atomic_store_n(&Placed->Magic, ChunkMagic, __ATOMIC_RELEASE);
  __atomic_store_n(&Header->LatestSequence, ChunkCount, __ATOMIC_RELEASE);
  if (isStamped(Request.Kind)) {
    stampChunk(Placed, Fields.Size, /*Sealing=*/false);
    Fields.Size -= sizeof(ChunkStamp);
  }
  return {Placed, Fields.HeaderSize, Fields.Size};
}

/// Also makes the log's state current, which is why a ring calls it.
static void extendLog(uint64_t Size) TASKTRAIL_NEEDS_LOCK {
  updateHeader([&]() TASKTRAIL_NEEDS_LOCK {
    logTickScale();
    __atomic_store_n(&Header->End, LogEnd += Size, __ATOMIC_RELEASE);
  });
}

static Chunk appendChunk(const Segment &Into, const ChunkRequest &Request,
                         uint64_t Size) TASKTRAIL_NEEDS_LOCK {
  TASKTRAIL_ASSERT(LogEnd >= Into.Offset && LogEnd + Size <= Into.end());
  Chunk Placed = makeChunk(Into.Memory + LogEnd - Into.Offset, Request, Size);
  extendLog(Size);
  return Placed;
}

/// How much of the space that is kept back a chunk must leave to others.
static uint64_t leftBy(const ChunkRequest &Request, uint64_t KeptBack) {
  return Request.Essential ? KeptBack / 4 * Request.Leaves : KeptBack;
}

/// An eighth of max_size, within bounds, is kept back.
static uint64_t sizeLimit(const ChunkRequest &Request) {
  uint64_t Limit = Process.Given.MaxSize;
  uint64_t Least = std::min<uint64_t>(Limit / 2, 32 << 10);
  Limit -= leftBy(Request, std::clamp<uint64_t>(Limit / 8, Least, 64 << 20));
  return Limit - Limit % ChunkAlignment;
}

static Chunk refuseChunk() TASKTRAIL_NEEDS_LOCK {
  if (!std::exchange(Complained, true))
    warn("the log has reached max_size%s",
         keepsLast() ? " with what cannot give way, so some records are dropped"
                     : "; only stage totals go on");
  countLoss(Loss::SizeLimit);
  return {};
}

/// Whether the disk allows the log to reach End.
static bool makeRoom(uint64_t End,
                     const ChunkRequest &Request) TASKTRAIL_NEEDS_LOCK {
  if (!isLogOpen())
    return true;
  // After the trim at exit, nothing would take back a reserve.
  bool Exact = Header->Flags & HeaderEnded;
  uint64_t Ahead = Exact ? 0 : std::min(End / 2, LargestFileStep);
  uint64_t Headroom = Exact ? 0 : std::min(End, DiskHeadroom);
  uint64_t MaxSize = Process.Given.MaxSize;
  long Error = File.reserve(std::min(End + leftBy(Request, Headroom), MaxSize),
                            std::min(End + Headroom + Ahead, MaxSize));
  if (Error)
    complain(Error);
  return !Error;
}

constexpr ChunkRequest PaddingRequest = {ChunkKind::Padding, false, 0, 0, 0, 0};

/// Needed is the size of the smallest chunk that will do.
static Chunk growLog(const ChunkRequest &Request, uint64_t Needed,
                     uint64_t Wanted, uint64_t Limit) TASKTRAIL_NEEDS_LOCK {
  const Segment &Last = Segments[SegmentCount - 1];
  bool Fits = LogEnd + Needed <= Last.end();
  uint64_t Start = Fits ? LogEnd : Last.end();
  uint64_t Room = std::max(Fits ? std::min(Limit, Last.end()) : Limit, Start);
  uint64_t Size = std::max(Needed, std::min(Wanted, Room - Start));
  if (Start + Size > Limit)
    return keepsLast() ? Chunk() : refuseChunk();
  if (!makeRoom(Start + Size, Request)) {
    Taken.DiskFull = true;
    return {};
  }
  if (!Fits) {
    if (LogEnd != Start)
      appendChunk(Last, PaddingRequest, Start - LogEnd);
    if (!addSegment(Size))
      return {};
  }
  return appendChunk(Segments[SegmentCount - 1], Request, Size);
}

static Chunk reuseChunk(const ChunkRequest &Request, uint64_t Needed,
                        uint64_t Wanted) TASKTRAIL_NEEDS_LOCK {
  guardThread();
  Segment Place = reclaimPlace(Segments, LogEnd, Needed, Wanted);
  if (!Place.Size)
    return {};
  if (Place.Size > Wanted)
    makeChunk(Place.Memory + Wanted, PaddingRequest, Place.Size - Wanted);
  extendLog(0);
  return makeChunk(Place.Memory, Request, std::min(Place.Size, Wanted));
}

/// What never gives way may take half of a ring. The last two sixteenths of
/// that are closed to lanes' rows, and registrations have at most a quarter.
static bool mayStayInRing(const ChunkRequest &Request,
                          uint64_t Size) TASKTRAIL_NEEDS_LOCK {
  uint64_t Sixteenth = Process.Given.MaxSize / 16;
  return Taken.Permanent + Size <=
             Sixteenth * (8 - (Request.Essential ? Request.Leaves : 1)) &&
         (Request.Kind != ChunkKind::Registry ||
          Taken.Registry + Size <= Sixteenth * 4);
}

static Chunk placeInRing(const ChunkRequest &Request,
                         uint64_t Needed) TASKTRAIL_NEEDS_LOCK {
  uint64_t Limit = Process.Given.MaxSize & -uint64_t(ChunkAlignment);
  // Small chunks let many threads share a small ring.
  uint64_t Largest = roundUp(Limit / 256 + 256, ChunkAlignment);
  uint64_t Wanted = std::max(Needed, std::min(Request.Wanted, Largest));
  bool Permanent = !hasSummary(Request.Kind);
  if (Permanent && !mayStayInRing(Request, Wanted))
    return refuseChunk();
  if (Needed > Limit / 4)
    return {};
  Chunk Placed =
      Taken.DiskFull ? Chunk() : growLog(Request, Needed, Wanted, Limit);
  if (!Placed.Header)
    Placed = reuseChunk(Request, Needed, Wanted);
  if (!Placed.Header)
    return Permanent || Needed <= Largest ? refuseChunk() : Chunk();
  Taken.Permanent += Permanent ? Placed.Size : 0;
  Taken.Registry += Request.Kind == ChunkKind::Registry ? Placed.Size : 0;
  if (Request.Kind == ChunkKind::Table)
    watchTable(*Placed.Header, Placed.Size);
  return Placed;
}

bool mayHaveRoomLater() {
  return keepsLast() && (isLogBuffered() || isLogOpen()) && !isLogTruncated();
}

static Chunk placeChunk(const ChunkRequest &Request) {
  Lock Guard;
  openInChild();
  if (!isLogBuffered() && !isLogOpen())
    return {};
  uint64_t Needed =
      roundUp(headerSizeOf(Request.Kind) + Request.Needed +
                  (isStamped(Request.Kind) ? sizeof(ChunkStamp) : 0),
              ChunkAlignment);
  if (!keepsLast())
    return growLog(Request, Needed, Request.Wanted, sizeLimit(Request));
  return isLogTruncated() ? Chunk() : placeInRing(Request, Needed);
}

Chunk allocateChunk(const ChunkRequest &Request) {
  Chunk Placed = placeChunk(Request);
  if (Placed.Size >= LargeChunk)
    populatePages(Placed.Header, Placed.Size);
  return Placed;
}

void sealChunk(const Chunk &Full, uint32_t Used) {
  if (Full.Size % ChunkAlignment)
    stampChunk(Full.Header, Full.Size + sizeof(ChunkStamp), /*Sealing=*/true);
  Full.Header->Checksum =
      crc32c(Full.Header + 1, Full.HeaderSize - sizeof(ChunkHeader) + Used);
  __atomic_store_n(&Full.Header->Seal, ChunkSealed, __ATOMIC_RELEASE);
  if (Full.Size >= LargeChunk && isLogOpen())
    advisePages(Full.Header, Full.Size, MADV_DONTNEED);
}

void addLogTrait(uint32_t Trait) {
  Lock Guard;
  if (Header)
    Header->Traits |= Trait;
}

static void unmapLog() TASKTRAIL_NEEDS_LOCK {
  for (unsigned I = 0; I != SegmentCount; ++I)
    unmapPages(Segments[I].Memory, Segments[I].Size);
  SegmentCount = 0;
  Header = nullptr;
  File.forget();
  ++Process.LogGeneration;
  copyBytes(ParentLosses, LossCounts, sizeof(ParentLosses));
  FirstTask = NextTaskNumber;
  FirstJob = nextJobNumber();
}

void dropLog() {
  unmapLog();
  releaseParentHeader();
  State = LogState::None;
  RunStart = 0;
  Complained = false;
  CountedAsLost = {};
}

static void forgetParentLog() TASKTRAIL_NEEDS_LOCK {
  if (State == LogState::None)
    return;
  bool WasBuffered = isLogBuffered();
  if (WasBuffered && inheritBufferedLog()) {
    Header->Identity = bindToProcess(Header->Identity);
    identifyProcess();
    offerBufferedLog();
    return;
  }
  if (isLogOpen()) {
    keepParentHeader(Header);
    Segments[0].Memory += pageSize();
    Segments[0].Size -= pageSize();
  }
  unmapLog();
  Process.OriginTicks = readTicks();
  if (WasBuffered) {
    bufferNewLog();
    offerBufferedLog();
  } else if (State != LogState::Failed) {
    State = LogState::Unopened;
  }
}
TASKTRAIL_LISTEN(Forked, forgetParentLog);

void endLog() {
  if (isLogBuffered()) {
    if (LogEnd != FirstRecord)
      warn("no task ran, so no log was written; start=now writes one anyway");
    return;
  }
  if (!Header)
    return;
  countUnwritten();
  logTickScale();
  Header->EndTicks = readTicks();
  Header->Flags |= HeaderEnded;
  updateHeader([] {});
  File.trim(LogEnd);
}

} // namespace tasktrail::rt
