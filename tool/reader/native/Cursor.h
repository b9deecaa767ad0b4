// Reads the fields of a chunk's records, never past the chunk's end.

#ifndef TASKTRAIL_READER_NATIVE_CURSOR_H
#define TASKTRAIL_READER_NATIVE_CURSOR_H

#include "internal/log_records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include <string>
#include <string_view>
#include <utility>

namespace tasktrail::native {

struct Text {
  std::string_view Bytes;
  bool Null = true, Cut = false;
  /// Of the whole text, if it was cut.
  uint64_t FullSize = 0, Hash = 0;

  /// For a name: texts that were cut stay apart, and show that they were.
  std::string marked() const {
    if (!Cut)
      return std::string(Null ? "(null)" : Bytes);
    return std::string(Bytes) + "... [" + std::to_string(FullSize) +
           " bytes, #" + llvm::utohexstr(Hash, /*LowerCase=*/true) + "]";
  }
};

inline uint64_t unzigzag(uint64_t Coded) { return (Coded >> 1) ^ -(Coded & 1); }

/// After a fault, every field reads as 0 and ok() is false.
class Cursor {
public:
  explicit Cursor(std::string_view Bytes)
      : Next(Bytes.data()), End(Next + Bytes.size()) {}

  bool ok() const { return !Failed; }
  bool atEnd() const { return Next == End; }
  const char *position() const { return Next; }
  uint64_t fail() {
    Failed = true;
    Next = End;
    return 0;
  }

  /// Makes the next Size bytes all that there is. Returns the end for widen.
  const char *narrow(uint64_t Size) {
    if (Size > uint64_t(End - Next))
      Size = fail();
    return std::exchange(End, Next + Size);
  }
  /// Skips what is left of those bytes.
  void widen(const char *OldEnd) {
    Next = Failed ? OldEnd : End;
    End = OldEnd;
  }

  /// Only where not atEnd().
  uint8_t tag() { return *Next++; }

  LLVM_ATTRIBUTE_ALWAYS_INLINE uint64_t number() {
    if (LLVM_LIKELY(End - Next >= 2)) {
      uint8_t Low = Next[0], High = Next[1];
      if (Low < 0x80)
        return ++Next, Low;
      if (High < 0x80)
        return Next += 2, (Low & 0x7f) | High << 7;
    }
    return longNumber();
  }

  /// Adds a zigzag-coded difference.
  uint64_t plusDifference(uint64_t Previous) {
    return Previous + unzigzag(number());
  }

  /// The number of a task or job.
  uint64_t idAfter(uint64_t Previous, bool Absolute = false) {
    return checkedId(Absolute ? number() : plusDifference(Previous));
  }
  /// The highest are no keys for a DenseMap.
  uint64_t checkedId(uint64_t Value) { return Value >> 62 ? fail() : Value; }
  /// The number of a site, stage, module or stack, or a line or column.
  uint32_t small() {
    uint64_t Value = number();
    return Value >> 31 ? fail() : Value;
  }

  std::string_view bytes(uint64_t Size) {
    if (Size > uint64_t(End - Next))
      Size = fail();
    Next += Size;
    return {Next - Size, Size};
  }

  int64_t plainAmount() {
    std::string_view Bytes = bytes(sizeof(int64_t));
    return ok() ? int64_t(llvm::support::endian::read64le(Bytes.data())) : 0;
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE Text text() {
    uint64_t Head = number();
    Text Read{bytes(Head >> 2), bool(Head & format::TextNull),
              bool(Head & format::TextCut)};
    if (Read.Cut) {
      Read.FullSize = number();
      Read.Hash = number();
    }
    return Read;
  }

  /// Checks a list of frames, and returns it as it is stored.
  std::string_view frames() {
    const char *Start = Next;
    uint64_t Count = number();
    if (Count > format::MaxStackDepth)
      Count = fail();
    for (; Count; --Count) {
      small();
      number();
    }
    return {Start, size_t(Next - Start)};
  }

private:
  LLVM_ATTRIBUTE_NOINLINE uint64_t longNumber() {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64 && Next != End; Shift += 7) {
      uint8_t Byte = *Next++;
      Value |= uint64_t(Byte & 0x7f) << Shift;
      if (LLVM_LIKELY(Byte < 0x80))
        return Value;
    }
    return fail();
  }

  const char *Next, *End;
  bool Failed = false;
};

} // namespace tasktrail::native

#endif
