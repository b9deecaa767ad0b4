// A hand goes round the file, and merges sealed Lane and Jobs chunks until it
// has a place that is large enough.
//
// A reader trusts nothing that is older than the newest record that has been
// overwritten. So chunks must go in the order of their last records, and a slow
// thread's chunk has its last long after its neighbours have. Each is therefore
// stamped with the number of bytes sealed before it, and the hand passes all
// but the oldest eighth. Should a lap find no place, the next asks for less.
//
// A chunk that is still open at that age is sealed for its thread, and goes a
// lap later.

#include "log/Ring.h"
#include "base/Listeners.h"
#include "log/LongJobs.h"

namespace tasktrail::rt {

using namespace format;

namespace {
struct RingState {
  uint64_t Hand;
  /// Of SealedBytes, how many have been overwritten.
  uint64_t Overwritten;
  /// Bytes that were spared for long jobs, in this lap and in the last.
  uint64_t Spared, SparedBefore;
};
} // namespace

static RingState Ring TASKTRAIL_GUARDED;
static std::atomic<uint64_t> SealedBytes;

static void forgetRing() TASKTRAIL_NEEDS_LOCK {
  Ring = {};
  SealedBytes = 0;
}
TASKTRAIL_LISTEN(LogBegun, forgetRing);

static ChunkStamp *stampOf(void *Start, uint32_t Size) {
  return reinterpret_cast<ChunkStamp *>(static_cast<char *>(Start) + Size) - 1;
}

void stampChunk(void *Start, uint32_t Size, bool Sealing) {
  __atomic_store_n(stampOf(Start, Size),
                   SealedBytes.fetch_add(Sealing ? Size : 0), __ATOMIC_RELAXED);
}

static const ChunkSummary &summaryOf(const ChunkHeader &Sealed) {
  return *reinterpret_cast<const ChunkSummary *>(&Sealed + 1);
}

/// Patience is 2 in a search's first lap, and 0 in its last.
static bool givesWay(ChunkHeader &Old, uint32_t Size,
                     uint64_t Patience) TASKTRAIL_NEEDS_LOCK {
  if (!hasSummary(Old.Kind))
    return Old.Kind == ChunkKind::Padding;
  bool Sealed = __atomic_load_n(&Old.Seal, __ATOMIC_ACQUIRE);
  uint64_t Stamp = __atomic_load_n(stampOf(&Old, Size), __ATOMIC_RELAXED);
  uint64_t Now = SealedBytes;
  if (Now - Stamp + std::max(Ring.Spared, Ring.SparedBefore) <
      (Now - Ring.Overwritten) / 16 * 7 * Patience)
    return false;
  if (!Sealed) {
    OverdueLane = Old.Lane;
    notifyListeners(Occasion::ChunkOverdue);
    return false;
  }
  // A job's name matters more than where its tasks were spawned.
  uint64_t Allowed =
      Process.Given.MaxSize / (Old.Kind == ChunkKind::Jobs ? 8 : 16);
  if (!Patience || Ring.Spared + Size > Allowed ||
      !concernsLongJob(summaryOf(Old).Jobs, Ring.Overwritten))
    return true;
  Ring.Spared += Size;
  return false;
}

/// A process that dies in here leaves one stretch with no header, at ReusedAt.
static void overwrite(FileHeader &File,
                      const Segment &Place) TASKTRAIL_NEEDS_LOCK {
  File.ReusedAt = Place.Offset;
  for (uint64_t At = 0; At < Place.Size;) {
    auto &Old = *reinterpret_cast<ChunkHeader *>(Place.Memory + At);
    if (hasSummary(Old.Kind)) {
      File.OverwrittenTicks =
          std::max(File.OverwrittenTicks, summaryOf(Old).LastTicks);
      Ring.Overwritten += Old.Size;
    }
    __atomic_store_n(&Old.Magic, 0, __ATOMIC_RELEASE);
    At += std::max(Old.Size, ChunkAlignment);
  }
  std::atomic_thread_fence(std::memory_order_release);
}

Segment reclaimPlace(const Segment *Segments, uint64_t End, uint64_t Needed,
                     uint64_t Wanted) {
  Segment Place = {};
  for (uint64_t Walked = 0; Walked < 3 * End;) {
    if (!Ring.Hand || Ring.Hand == End)
      Ring = {sizeof(FileHeader), Ring.Overwritten, 0, Ring.Spared};
    const Segment *In = Segments;
    while (In->end() <= Ring.Hand)
      ++In;
    char *Start = In->Memory + (Ring.Hand - In->Offset);
    auto &Old = *reinterpret_cast<ChunkHeader *>(Start);
    // The size is 0 if another program has emptied the file.
    uint32_t Size = Old.Size;
    uint64_t Left = std::min(End, In->end()) - Ring.Hand;
    if (!Size || Size > Left)
      break;
    bool Taken = givesWay(Old, Size, 2 - Walked / End);
    if (!Place.Size)
      Place = {Start, Ring.Hand, 0};
    Place.Size += Taken ? Size : 0;
    Ring.Hand += Size;
    Walked += Size;
    if (Taken && Size != Left && Place.Size < Wanted)
      continue;
    if (Place.Size >= Needed) {
      overwrite(*reinterpret_cast<FileHeader *>(Segments->Memory), Place);
      if (Place.Size > Wanted)
        Ring.Hand = Place.Offset + Wanted;
      return Place;
    }
    Place.Size = 0;
  }
  return {};
}

} // namespace tasktrail::rt
