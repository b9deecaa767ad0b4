// Finds a place for each chunk: at the log's end, or in a ring where older
// chunks were.

#include "log/Chunks.h"
#include "base/Assert.h"
#include "base/Loss.h"
#include "base/Memory.h"
#include "base/Message.h"
#include "log/Log.h"
#include "log/LongJobs.h"
#include "log/Ring.h"
#include "log/Truncation.h"
#include <sys/mman.h>
#include <utility>

namespace tasktrail::rt {

using namespace format;

/// Disk space that ordinary chunks leave to essential ones.
constexpr uint64_t DiskHeadroom = 32 << 10;
constexpr uint64_t LargestFileStep = 8 << 20;
/// Smaller chunks are not worth a system call to fault in or to let go.
constexpr uint32_t LargeChunk = 32 << 10;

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
  Fields.Sequence = Log.Taken.Chunks += Request.Kind != ChunkKind::Padding;
  Fields.HeaderChecksum = Fields.checksumOfFixedPart();
  Fields.Magic = 0;
  *Placed = Fields;
  __atomic_store_n(&Placed->Magic, ChunkMagic, __ATOMIC_RELEASE);
  __atomic_store_n(&Log.Header->LatestSequence, Log.Taken.Chunks,
                   __ATOMIC_RELEASE);
  if (isStamped(Request.Kind)) {
    stampChunk(Placed, Fields.Size, /*Sealing=*/false);
    Fields.Size -= sizeof(ChunkStamp);
  }
  return {Placed, Fields.HeaderSize, Fields.Size};
}

/// Also makes the log's state current, which is why a ring calls it.
static void extendLog(uint64_t Size) TASKTRAIL_NEEDS_LOCK {
  HeaderUpdate Changing;
  logTickScale();
  __atomic_store_n(&Log.Header->End, Log.End += Size, __ATOMIC_RELEASE);
}

static Chunk appendChunk(const Segment &Into, const ChunkRequest &Request,
                         uint64_t Size) TASKTRAIL_NEEDS_LOCK {
  TASKTRAIL_ASSERT(Log.End >= Into.Offset && Log.End + Size <= Into.end());
  Chunk Placed = makeChunk(Into.Memory + Log.End - Into.Offset, Request, Size);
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
  if (!std::exchange(Log.Complained, true))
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
  bool Exact = Log.Header->Flags & HeaderEnded;
  uint64_t Ahead = Exact ? 0 : std::min(End / 2, LargestFileStep);
  uint64_t Headroom = Exact ? 0 : std::min(End, DiskHeadroom);
  uint64_t MaxSize = Process.Given.MaxSize;
  long Error =
      Log.File.reserve(std::min(End + leftBy(Request, Headroom), MaxSize),
                       std::min(End + Headroom + Ahead, MaxSize));
  if (Error)
    complain(Error);
  return !Error;
}

constexpr ChunkRequest PaddingRequest = {ChunkKind::Padding, false, 0, 0, 0, 0};

/// Needed is the size of the smallest chunk that will do.
static Chunk growLog(const ChunkRequest &Request, uint64_t Needed,
                     uint64_t Wanted, uint64_t Limit) TASKTRAIL_NEEDS_LOCK {
  const Segment &Last = Log.Segments[Log.SegmentCount - 1];
  bool Fits = Log.End + Needed <= Last.end();
  uint64_t Start = Fits ? Log.End : Last.end();
  uint64_t Room = std::max(Fits ? std::min(Limit, Last.end()) : Limit, Start);
  uint64_t Size = std::max(Needed, std::min(Wanted, Room - Start));
  if (Start + Size > Limit)
    return keepsLast() ? Chunk() : refuseChunk();
  if (!makeRoom(Start + Size, Request)) {
    Log.Taken.DiskFull = true;
    return {};
  }
  if (!Fits) {
    if (Log.End != Start)
      appendChunk(Last, PaddingRequest, Start - Log.End);
    if (!addSegment(Size))
      return {};
  }
  return appendChunk(Log.Segments[Log.SegmentCount - 1], Request, Size);
}

static Chunk reuseChunk(const ChunkRequest &Request, uint64_t Needed,
                        uint64_t Wanted) TASKTRAIL_NEEDS_LOCK {
  guardThread();
  Segment Place = reclaimPlace(Log.Segments, Log.End, Needed, Wanted);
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
  return Log.Taken.Permanent + Size <=
             Sixteenth * (8 - (Request.Essential ? Request.Leaves : 1)) &&
         (Request.Kind != ChunkKind::Registry ||
          Log.Taken.Registry + Size <= Sixteenth * 4);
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
      Log.Taken.DiskFull ? Chunk() : growLog(Request, Needed, Wanted, Limit);
  if (!Placed.Header)
    Placed = reuseChunk(Request, Needed, Wanted);
  if (!Placed.Header)
    return Permanent || Needed <= Largest ? refuseChunk() : Chunk();
  Log.Taken.Permanent += Permanent ? Placed.Size : 0;
  Log.Taken.Registry += Request.Kind == ChunkKind::Registry ? Placed.Size : 0;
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

} // namespace tasktrail::rt
