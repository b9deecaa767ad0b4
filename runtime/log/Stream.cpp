// A stream's slow paths: opening and sealing chunks, and encoding texts.

#include "log/Stream.h"
#include "log/Log.h"

namespace tasktrail::rt {

using namespace format;

/// Chunks start small, for threads that write little, and double up to this.
constexpr uint32_t SmallestChunk = 256;
constexpr uint32_t LargestChunk = 64 << 10;
constexpr size_t ThreadRecordRoom = 1 + 2 * MaxNumberSize;

uint8_t *encodeText(uint8_t *Out, const Text &Value) {
  Out = encodeNumber(Out, Value.Size << 2 | (Value.isNull() ? TextNull : 0) |
                              (Value.TailSize ? TextCut : 0));
  copyBytes(Out, Value.Data, Value.Size);
  Out += Value.Size;
  if (!Value.TailSize)
    return Out;
  return encodeNumber(encodeNumber(Out, Value.Size + Value.TailSize),
                      Value.hash());
}

void Stream::handOver(uint32_t NewLane, uint32_t NewThreadId,
                      uint64_t NewSerial) {
  Lane = NewLane;
  ThreadId = NewThreadId;
  ThreadSerial = NewSerial;
  // The next record finds no room, and refill writes the Thread record.
  Limit = Cursor;
}

void Stream::seal() {
  if (Chunk)
    sealChunk(*Chunk);
  Chunk = nullptr;
  Cursor = Limit = nullptr;
  ChunkSize = 0;
  Last = {};
  ++Epoch;
}

bool Stream::openChunk(size_t Size) {
  uint32_t Wanted = std::clamp(ChunkSize * 2, SmallestChunk, LargestChunk);
  Ticks = std::max(Ticks, Process.OriginTicks);
  ChunkHeader *Next =
      allocateChunk({Kind, Essential, Lane, Ticks, Size, Wanted});
  // One payload that is too large for what is left does not end the stream.
  if (!Next && Size > LargestChunk)
    return false;
  seal();
  Stopped = !Next;
  if (Stopped)
    return false;
  Chunk = Next;
  ChunkSize = Wanted;
  Cursor = reinterpret_cast<uint8_t *>(Chunk + 1);
  return true;
}

bool Stream::refill(size_t Size) {
  if (Stopped)
    return false;
  Size += ThreadRecordRoom;
  auto End = [&] { return reinterpret_cast<uint8_t *>(Chunk) + Chunk->Size; };
  if ((!Chunk || size_t(End() - Cursor) < Size) && !openChunk(Size))
    return false;
  Limit = End();
  if (Kind == ChunkKind::Lane)
    Record(*this, Tag::Thread).number(ThreadId).number(ThreadSerial);
  return true;
}

} // namespace tasktrail::rt
