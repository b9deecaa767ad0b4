// Opens and seals a stream's chunks.

#include "log/Stream.h"
#include "base/Listeners.h"
#include "base/Settings.h"
#include <new>

namespace tasktrail::rt {

using namespace format;

/// Chunks start small, for threads that write little, and double up to this.
constexpr uint32_t SmallestChunk = 256;
constexpr uint32_t LargestChunk = 64 << 10;

void Stream::handOver(uint32_t NewLane, uint32_t NewThreadId,
                      uint64_t NewSerial) {
  Lane = NewLane;
  ThreadId = NewThreadId;
  ThreadSerial = NewSerial;
  // The next record finds no room, and refill writes the Thread record.
  Limit = Cursor;
}

void Stream::seal() {
  if (Current.Header && hasSummary(Kind))
    new (Current.Header + 1) ChunkSummary{Ticks, Last.Jobs};
  if (Current.Header)
    sealChunk(Current, static_cast<uint32_t>(Cursor - First));
  Current = {};
  Cursor = Limit = nullptr;
  ChunkSize = 0;
  Last = {};
  ++Epoch;
}

bool Stream::openChunk(size_t Size) {
  uint32_t Wanted = std::clamp(ChunkSize * 2, SmallestChunk, LargestChunk);
  Ticks = std::max(Ticks, Process.OriginTicks);
  // However many lanes there are, they must leave room for the shared totals.
  uint8_t Leaves = Kind == ChunkKind::Lane ? 1 : 0;
  Chunk Next =
      allocateChunk({Kind, Essential, Lane, Ticks, Size, Wanted, Leaves});
  // One payload that is too large for what is left does not end the stream.
  if (!Next.Header && Size > LargestChunk)
    return false;
  seal();
  if (!Next.Header) {
    Stopped = !hasSummary(Kind) || !mayHaveRoomLater();
    return false;
  }
  Current = Next;
  ChunkSize = Wanted;
  Cursor = First = Current.begin();
  return true;
}

bool Stream::write(const record::Layout &Of, const record::Word *Values,
                   size_t Extra) {
  if (!reserve(roomFor(Of, Extra)))
    return false;
  append(*this, Of, Values, Extra);
  return true;
}

bool Stream::refill(size_t Size) {
  if (Stopped)
    return false;
  const record::Layout &Thread = record::LayoutOf<record::Thread>;
  if (Kind == ChunkKind::Lane)
    Size += roomFor(Thread, 0);
  if (size_t(Current.end() - Cursor) < Size && !openChunk(Size))
    return false;
  Limit = Current.end();
  if (Kind == ChunkKind::Lane) {
    write(record::Thread{ThreadId, ThreadSerial});
    notifyListeners(Occasion::LaneRefilled);
  }
  return true;
}

} // namespace tasktrail::rt
