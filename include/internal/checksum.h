// CRC-32C, the checksum of the log format, for its writer and its reader.

#ifndef TASKTRAIL_CHECKSUM_H
#define TASKTRAIL_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tasktrail::format {

inline uint32_t crc32cByBits(uint32_t Crc, const unsigned char *Bytes,
                             size_t Size) {
  for (; Size; --Size) {
    Crc ^= *Bytes++;
    for (int Bit = 0; Bit != 8; ++Bit)
      Crc = (Crc >> 1) ^ (Crc & 1 ? 0x82f63b78 : 0);
  }
  return Crc;
}

#ifdef __x86_64__
/// __builtin_cpu_supports would add a constructor and 5 KB to the runtime.
inline bool hasCrcInstruction() {
  // 0 until asked, since a virtual machine takes microseconds to answer.
  static unsigned Features;
  unsigned Known = __atomic_load_n(&Features, __ATOMIC_RELAXED);
  if (!Known) {
    unsigned Unused[3];
    __cpuid(1, Unused[0], Unused[1], Known, Unused[2]);
    __atomic_store_n(&Features, Known, __ATOMIC_RELAXED);
  }
  return Known & bit_SSE4_2;
}

__attribute__((target("sse4.2"))) inline uint32_t
crc32cByWords(uint32_t Crc, const unsigned char *Bytes, size_t Size) {
  for (uint64_t Word; Size >= sizeof(Word); Size -= sizeof(Word)) {
    __builtin_memcpy(&Word, Bytes, sizeof(Word));
    Crc = __builtin_ia32_crc32di(Crc, Word);
    Bytes += sizeof(Word);
  }
  for (; Size; --Size)
    Crc = __builtin_ia32_crc32qi(Crc, *Bytes++);
  return Crc;
}
#endif

inline uint32_t crc32c(const void *Data, size_t Size) {
  const auto *Bytes = static_cast<const unsigned char *>(Data);
#ifdef __x86_64__
  if (hasCrcInstruction())
    return ~crc32cByWords(~0U, Bytes, Size);
#endif
  return ~crc32cByBits(~0U, Bytes, Size);
}

} // namespace tasktrail::format

#endif
