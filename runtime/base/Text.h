// Keys, names and labels, and how they are copied, compared and hashed.
//
// These stand in for libc's functions. They are quicker on short texts, and a
// sanitizer in the program, which would see libc's accesses but not the atomics
// that order them, cannot mistake them for races.

#ifndef TASKTRAIL_RUNTIME_BASE_TEXT_H
#define TASKTRAIL_RUNTIME_BASE_TEXT_H

#include "internal/log_format.h"
#include <algorithm>
#include <string_view>

namespace tasktrail::rt {

template <class Word> Word loadBytes(const void *From) {
  Word Value;
  __builtin_memcpy(&Value, From, sizeof(Word));
  return Value;
}

template <class Word> void storeBytes(void *To, Word Value) {
  __builtin_memcpy(To, &Value, sizeof(Word));
}

/// Every bit of fewer than eight bytes, in one word.
inline uint64_t loadShort(const char *Bytes, size_t Size) {
  if (Size >= 4)
    return loadBytes<uint32_t>(Bytes) |
           uint64_t(loadBytes<uint32_t>(Bytes + Size - 4)) << 32;
  if (!Size)
    return 0;
  return uint8_t(Bytes[0]) | uint8_t(Bytes[Size / 2]) << 8 |
         uint8_t(Bytes[Size - 1]) << 16;
}

/// A last, partial word overlaps the one before it.
[[gnu::always_inline]] inline void copyBytesInline(void *To, const void *From,
                                                   size_t Size) {
  auto *Out = static_cast<char *>(To);
  const auto *In = static_cast<const char *>(From);
  if (Size >= 8) {
    for (size_t I = 0; I < Size - 8; I += 8)
      storeBytes(Out + I, loadBytes<uint64_t>(In + I));
    storeBytes(Out + Size - 8, loadBytes<uint64_t>(In + Size - 8));
  } else if (Size >= 4) {
    storeBytes(Out, loadBytes<uint32_t>(In));
    storeBytes(Out + Size - 4, loadBytes<uint32_t>(In + Size - 4));
  } else if (Size) {
    Out[0] = In[0];
    Out[Size / 2] = In[Size / 2];
    Out[Size - 1] = In[Size - 1];
  }
}

void copyBytes(void *To, const void *From, size_t Size);
bool equalBytes(const void *Left, const void *Right, size_t Size);

inline uint64_t mixHash(uint64_t Hash, uint64_t Word) {
  __uint128_t Product = __uint128_t(Hash ^ Word ^ 0x2d358dccaa6c78a5) *
                        uint64_t(0x9e3779b97f4a7c15);
  return uint64_t(Product) ^ uint64_t(Product >> 64);
}

/// The same in every process, since some hashes are logged.
uint64_t hashBytes(const void *Data, size_t Size);

/// Continues a hash in a way that does not depend on how the bytes are split.
uint64_t hashMore(uint64_t Hash, const char *Data, size_t Size);

/// A text's size, and its first and last words. Of a short text, that is all.
struct TextEnds {
  size_t Size = 0;
  uint64_t First = 0, Last = 0;

  [[gnu::always_inline]] static TextEnds of(const char *Data, size_t Size) {
    if (Size < 8)
      return {Size, loadShort(Data, Size), 0};
    return {Size, loadBytes<uint64_t>(Data),
            loadBytes<uint64_t>(Data + Size - 8)};
  }
  bool operator==(const TextEnds &Other) const {
    return Size == Other.Size && First == Other.First && Last == Other.Last;
  }
};

/// A view of a text that may be null, and may have been cut.
struct Text {
  const char *Data = nullptr;
  /// Of what is at Data.
  size_t Size = 0;
  /// How much was cut off, and its hashMore.
  uint64_t TailSize = 0;
  uint64_t TailHash = 0;

  static Text of(const char *Data, size_t Size,
                 size_t Limit = format::MaxTextSize);
  static Text ofCString(const char *Data);

  bool isNull() const { return !Data; }
  std::string_view view() const { return {Data, Size}; }
  uint64_t hash() const { return hashBytes(Data, Size) ^ TailHash; }

  bool operator==(const Text &Other) const {
    return Size == Other.Size && isNull() == Other.isNull() &&
           TailHash == Other.TailHash && equalBytes(Data, Other.Data, Size);
  }
};

} // namespace tasktrail::rt

#endif
