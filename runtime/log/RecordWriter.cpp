// The encoding that is too long to be inlined.

#include "log/RecordWriter.h"

namespace tasktrail::rt {

using namespace format;

TASKTRAIL_SAVES_REGISTERS uint8_t *encodeLongNumber(uint8_t *Out,
                                                    uint64_t Value) {
  for (; Value > 0x7f; Value >>= 7)
    *Out++ = static_cast<uint8_t>(Value | 0x80);
  *Out = static_cast<uint8_t>(Value);
  return Out + 1;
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
