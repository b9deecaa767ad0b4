// Encodes the records that carry their length.

#include "log/Records.h"

namespace tasktrail::rt::record {

/// Fills in the Width bytes that were left for a length before Fields, and
/// returns the record's end. That moves if the length needs one more byte.
TASKTRAIL_RARE static uint8_t *encodeLongLength(uint8_t *Fields, size_t Width,
                                                uint8_t *End) {
  size_t Length = End - Fields;
  uint8_t *Out = Fields - Width;
  if (Width == 1) {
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

void append(OpenChunk &To, const Layout &Of, const Word *Values, size_t Extra) {
  RecordWriter Out(To, Of.Tag);
  // A short record is cheap to move, should its length need a second byte.
  size_t Width = Extra < 256 ? 1 : 4;
  uint8_t *Fields = Out.Out += Width;
  for (size_t I = 0, Count = Of.Count; I != Count; ++I)
    writeField(Out, Of.Fields[I], Values[I]);
  size_t Length = Out.Out - Fields;
  if (TASKTRAIL_LIKELY(Width == 1 && Length < 0x80))
    Fields[-1] = static_cast<uint8_t>(Length);
  else
    Out.Out = encodeLongLength(Fields, Width, Out.Out);
}

} // namespace tasktrail::rt::record
