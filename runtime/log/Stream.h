// Writes records into one chunk after another.
//
// A record is encoded in place and then published with one store, so a process
// that dies at any instruction leaves only whole records.

#ifndef TASKTRAIL_RUNTIME_LOG_STREAM_H
#define TASKTRAIL_RUNTIME_LOG_STREAM_H

#include "base/Assert.h"
#include "base/System.h"
#include "base/Text.h"

namespace tasktrail::rt {

using format::Tag;

/// Room for a tag and a record's numbers, with those that go with two texts.
constexpr size_t RecordRoom = 112;
constexpr size_t MaxNumberSize = 10;

/// What a chunk's records are differences from.
struct Previous {
  uint64_t SliceTask = 0;
  uint64_t Task = 0;
  uint64_t Parent = 0;
  uint64_t Job = 0;
  uint64_t Instance = 0;
  uint32_t Site = 0;
  uint32_t Stage = 0;
  /// The depth of the scope whose Enter or Resume is the latest, while open.
  uint32_t OpenSlice = 0;
};

class Stream {
public:
  constexpr explicit Stream(format::ChunkKind Kind, bool Essential = false)
      : Kind(Kind), Essential(Essential) {}

  /// Whether a record of up to Size bytes can be written now.
  bool hasRoom(size_t Size) const { return size_t(Limit - Cursor) >= Size; }
  /// The same, but opens another chunk if that is needed.
  bool reserve(size_t Size) {
    return TASKTRAIL_LIKELY(hasRoom(Size)) || refill(Size);
  }

  /// Names the thread that writes from now on, if it writes anything.
  void handOver(uint32_t NewLane, uint32_t NewThreadId, uint64_t NewSerial);

  /// Seals the current chunk. A later record opens another.
  void seal();
  /// Lets go of a chunk that is a parent process's.
  void forget() { *this = Stream(Kind, Essential); }

  /// Changes whenever an earlier record may no longer be added to.
  uint32_t epoch() const { return Epoch; }

  Previous Last;

private:
  friend class Record;
  [[gnu::cold]] bool refill(size_t Size);
  bool openChunk(size_t Size);

  uint8_t *Cursor = nullptr;
  uint8_t *Limit = nullptr;
  format::ChunkHeader *Chunk = nullptr;
  uint64_t Ticks = 0;

  format::ChunkKind Kind;
  bool Essential;
  /// The log has refused a chunk, and would again.
  bool Stopped = false;
  uint32_t Epoch = 1;
  uint32_t ChunkSize = 0;
  uint32_t Lane = 0;
  uint32_t ThreadId = 0;
  uint64_t ThreadSerial = 0;
};

inline uint8_t *encodeNumber(uint8_t *Out, uint64_t Value) {
  for (; TASKTRAIL_UNLIKELY(Value > 0x7f); Value >>= 7)
    *Out++ = static_cast<uint8_t>(Value | 0x80);
  *Out++ = static_cast<uint8_t>(Value);
  return Out;
}

uint8_t *encodeText(uint8_t *Out, const Text &Value);

/// One record, in room that has been reserved. Its destructor publishes it.
class Record {
public:
  Record(Stream &Into, Tag Kind) : Into(Into), Out(Into.Cursor + 1) {
    *Into.Cursor = static_cast<uint8_t>(Kind);
  }
  Record(const Record &) = delete;
  ~Record() {
    TASKTRAIL_ASSERT(Out <= Into.Limit);
    Into.Cursor = Out;
    auto Used = Out - reinterpret_cast<uint8_t *>(Into.Chunk + 1);
    __atomic_store_n(&Into.Chunk->Used, static_cast<uint32_t>(Used),
                     __ATOMIC_RELEASE);
  }

  Record &number(uint64_t Value) {
    Out = encodeNumber(Out, Value);
    return *this;
  }

  /// Takes two bytes even where one would do, so that the address of the next
  /// record need not wait for the clock.
  Record &time(uint64_t Now) {
    Now = std::max(Now, Into.Ticks);
    uint64_t Elapsed = Now - Into.Ticks;
    Into.Ticks = Now;
    if (TASKTRAIL_UNLIKELY(Elapsed >> 14))
      return number(Elapsed);
    storeBytes(Out, static_cast<uint16_t>((Elapsed & 0x7f) | 0x80 |
                                          (Elapsed >> 7) << 8));
    Out += 2;
    return *this;
  }

  Record &difference(uint64_t Value, uint64_t &Before) {
    uint64_t Change = Value - Before;
    Before = Value;
    return number(Change << 1 ^ (0 - (Change >> 63)));
  }

  Record &text(const Text &Value) {
    Out = encodeText(Out, Value);
    return *this;
  }

  /// Returns where the amount is, for adding to it later.
  uint8_t *amount(uint64_t Value) {
    storeBytes(Out, Value);
    Out += sizeof(Value);
    return Out - sizeof(Value);
  }

private:
  Stream &Into;
  uint8_t *Out;
};

} // namespace tasktrail::rt

#endif
