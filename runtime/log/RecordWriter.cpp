// The encodings that are too long to be inlined.

#include "log/RecordWriter.h"

namespace tasktrail::rt {

using namespace format;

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

uint8_t *encodeLength(uint8_t *Fields, size_t Width, uint8_t *End) {
  size_t Length = End - Fields;
  uint8_t *Out = Fields - Width;
  if (TASKTRAIL_UNLIKELY(Length >> 7 * Width)) {
    for (uint8_t *To = End++; To != Fields; --To)
      *To = To[-1];
    ++Width;
  }
  for (; --Width; Length >>= 7)
    *Out++ = static_cast<uint8_t>(Length | 0x80);
  TASKTRAIL_ASSERT(Length < 0x80);
  *Out = static_cast<uint8_t>(Length);
  return End;
}

} // namespace tasktrail::rt
