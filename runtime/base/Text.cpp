// Works a word at a time. A last, partial word overlaps the one before it.

#include "base/Text.h"
#include "base/System.h"

namespace tasktrail::rt {

void copyBytes(void *To, const void *From, size_t Size) {
  copyBytesInline(To, From, Size);
}

bool equalBytes(const void *Left, const void *Right, size_t Size) {
  const auto *A = static_cast<const char *>(Left);
  const auto *B = static_cast<const char *>(Right);
  if (Size < 8)
    return loadShort(A, Size) == loadShort(B, Size);
  for (size_t I = 0; I < Size - 8; I += 8)
    if (loadBytes<uint64_t>(A + I) != loadBytes<uint64_t>(B + I))
      return false;
  return loadBytes<uint64_t>(A + Size - 8) == loadBytes<uint64_t>(B + Size - 8);
}

uint64_t hashBytes(const void *Data, size_t Size) {
  const auto *Bytes = static_cast<const char *>(Data);
  uint64_t Hash = Size * 0xd6e8feb86659fd93;
  if (Size < 8)
    return mixHash(Hash, loadShort(Bytes, Size));
  for (size_t I = 0; I < Size - 8; I += 8)
    Hash = mixHash(Hash, loadBytes<uint64_t>(Bytes + I));
  return mixHash(Hash, loadBytes<uint64_t>(Bytes + Size - 8));
}

TASKTRAIL_RARE uint64_t hashMore(uint64_t Hash, const char *Data, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    Hash = mixHash(Hash, uint8_t(Data[I]));
  return Hash;
}

Text Text::of(const char *Data, size_t Size, size_t Limit) {
  if (!Data)
    return {};
  if (Size <= Limit)
    return {Data, Size};
  return {Data, Limit, Size - Limit, hashMore(0, Data + Limit, Size - Limit)};
}

TASKTRAIL_RARE Text Text::ofCString(const char *Data) {
  size_t Size = 0;
  while (Data && Data[Size])
    ++Size;
  return of(Data, Size);
}

} // namespace tasktrail::rt
