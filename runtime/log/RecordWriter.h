// Encodes one record at the end of a chunk.
//
// A record is encoded in place and then published with one store, so a process
// that dies at any instruction leaves only whole records.

#ifndef TASKTRAIL_RUNTIME_LOG_RECORDWRITER_H
#define TASKTRAIL_RUNTIME_LOG_RECORDWRITER_H

#include "base/Assert.h"
#include "base/System.h"
#include "base/Text.h"
#include "internal/log_records.h"
#include "log/Chunks.h"
#include <utility>

namespace tasktrail::rt {

constexpr size_t MaxNumberSize = 10;
/// Enough for any record that has no length.
constexpr size_t ShortRecordRoom = 1 + 6 * MaxNumberSize;

/// What a chunk's records so far leave to the next one, and to its summary.
struct Previous {
  uint64_t Task = 0;
  uint64_t Job = 0;
  /// The latest that was not 0, in a record that has no length.
  uint64_t SomeJob = 0;
  /// How many of the innermost logged slices a short Leave may end.
  uint32_t OpenSlices = 0;
  // Of the latest spawn.
  uint32_t Site = 0;
  uint32_t Stage = 0;
  uint64_t Spawned = 0;
  uint64_t Parent = 0;

  uint64_t Instance = 0;
  /// Jobs holds all 128 jobs whose numbers have these higher bits.
  uint64_t HeldBlock = UINT64_MAX;
  format::JobFilter Jobs;

  [[gnu::always_inline]] void noteJob(uint64_t Number) {
    if (Number >> 7 != HeldBlock)
      addJob(Number);
  }

private:
  TASKTRAIL_SAVES_REGISTERS void addJob(uint64_t Number);
};

/// The chunk that is being filled.
struct OpenChunk {
  /// Where the next record goes, and where the room for it ends.
  uint8_t *Cursor = nullptr;
  uint8_t *Limit = nullptr;
  /// Where the records start.
  uint8_t *First = nullptr;
  Chunk Current;
  /// The latest time in it.
  uint64_t Ticks = 0;
  Previous Last;
};

TASKTRAIL_SAVES_REGISTERS uint8_t *encodeLongNumber(uint8_t *Out,
                                                    uint64_t Value);

/// For a time that takes more than two bytes, or is before the chunk's latest.
TASKTRAIL_SAVES_REGISTERS uint8_t *encodeLongTime(uint8_t *Out, OpenChunk &Into,
                                                  uint64_t Now);

inline uint64_t zigzag(uint64_t Change) {
  return Change << 1 ^ (0 - (Change >> 63));
}

inline uint8_t *encodeNumber(uint8_t *Out, uint64_t Value) {
  if (TASKTRAIL_UNLIKELY(Value > 0x7f))
    return encodeLongNumber(Out, Value);
  *Out = static_cast<uint8_t>(Value);
  return Out + 1;
}

uint8_t *encodeText(uint8_t *Out, const Text &Value);

/// Writes one record, in room that has been reserved. Its destructor publishes
/// the record.
class RecordWriter {
public:
  explicit RecordWriter(OpenChunk &Into, unsigned Tag = 0)
      : Into(Into), Out(Into.Cursor + 1), Start(Into.Cursor), Tag(Tag) {}
  RecordWriter(const RecordWriter &) = delete;
  [[gnu::always_inline]] ~RecordWriter() {
    TASKTRAIL_ASSERT(Out <= Into.Limit);
    *Start = static_cast<uint8_t>(Tag);
    Into.Cursor = Out;
    __atomic_store_n(&Into.Current.Header->Used,
                     static_cast<uint32_t>(Out - Into.First), __ATOMIC_RELEASE);
  }

  /// Adds bits to the tag.
  RecordWriter &flag(uint8_t Bits) {
    Tag |= Bits;
    return *this;
  }

  RecordWriter &number(uint64_t Value) {
    Out = encodeNumber(Out, Value);
    return *this;
  }

  /// Takes two bytes even where one would do, so that the address of the next
  /// record need not wait for the clock.
  RecordWriter &time(uint64_t Now) {
    uint64_t Elapsed = Now - Into.Ticks;
    if (TASKTRAIL_UNLIKELY(Elapsed >> 14)) {
      Out = encodeLongTime(Out, Into, Now);
      return *this;
    }
    Into.Ticks = Now;
    storeBytes(Out, static_cast<uint16_t>((Elapsed & 0x7f) | 0x80 |
                                          (Elapsed >> 7) << 8));
    Out += 2;
    return *this;
  }

  RecordWriter &difference(uint64_t Value, uint64_t From) {
    return number(zigzag(Value - From));
  }
  /// A difference from Before, which then becomes Value.
  RecordWriter &next(uint64_t Value, uint64_t &Before) {
    return difference(Value, std::exchange(Before, Value));
  }
  [[gnu::always_inline]] RecordWriter &nextJob(uint64_t Job) {
    Into.Last.noteJob(Job);
    return next(Job, Into.Last.Job);
  }
  /// Job is not the previous one.
  [[gnu::always_inline]] RecordWriter &otherJob(uint64_t Job) {
    Previous &Last = Into.Last;
    Last.Job = Job;
    if (!Job || Job == Last.SomeJob)
      return number(0);
    Last.noteJob(Job);
    return next(Job, Last.SomeJob);
  }

  /// Quicker and larger than encodeText, for a text that is not null or cut.
  [[gnu::always_inline]] RecordWriter &text(std::string_view Value) {
    number(Value.size() << 2);
    copyBytesInline(Out, Value.data(), Value.size());
    Out += Value.size();
    return *this;
  }
  RecordWriter &text(const Text &Value) {
    Out = encodeText(Out, Value);
    return *this;
  }

  void amount(uint64_t Value) {
    storeBytes(Out, Value);
    Out += sizeof(Value);
  }

  OpenChunk &Into;
  /// Where the next field goes.
  uint8_t *Out;

private:
  uint8_t *Start;
  unsigned Tag;
};

} // namespace tasktrail::rt

#endif
