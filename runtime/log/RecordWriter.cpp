// The encoding that is too long to be inlined.

#include "log/RecordWriter.h"

namespace tasktrail::rt {

using namespace format;

[[gnu::always_inline]] static inline uint8_t *encodeAnyNumber(uint8_t *Out,
                                                              uint64_t Value) {
  for (; Value > 0x7f; Value >>= 7)
    *Out++ = static_cast<uint8_t>(Value | 0x80);
  *Out = static_cast<uint8_t>(Value);
  return Out + 1;
}

TASKTRAIL_SAVES_REGISTERS uint8_t *encodeLongNumber(uint8_t *Out,
                                                    uint64_t Value) {
  return encodeAnyNumber(Out, Value);
}

TASKTRAIL_SAVES_REGISTERS uint8_t *encodeLongTime(uint8_t *Out, OpenChunk &Into,
                                                  uint64_t Now) {
  uint64_t Before = std::exchange(Into.Ticks, std::max(Now, Into.Ticks));
  return encodeAnyNumber(Out, Into.Ticks - Before);
}

/// A busy chunk soon has all its fine bits, and then holds whole blocks.
TASKTRAIL_SAVES_REGISTERS void Previous::addJob(uint64_t Number) {
  Jobs.add(Number);
  if (~(Jobs.Fine[0] & Jobs.Fine[1]) || Number < 128)
    return;
  HeldBlock = Number >> 7;
  Jobs.Least = std::min(Jobs.Least, Number & ~uint64_t(127));
  Jobs.Greatest = std::max(Jobs.Greatest, Number | 127);
}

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

} // namespace tasktrail::rt
