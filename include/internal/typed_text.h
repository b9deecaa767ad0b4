// Words and numbers as people type them: padded, in any case, with units.
//
// The runtime uses this too, so it allocates nothing and calls no library.

#ifndef TASKTRAIL_TYPED_TEXT_H
#define TASKTRAIL_TYPED_TEXT_H

#include <stdint.h>
#include <string_view>

namespace tasktrail::typed {

constexpr uint64_t NsPerSecond = 1000000000;

inline bool isDigit(char C) { return C >= '0' && C <= '9'; }

inline bool isBlank(char C) { return C == ' ' || (C >= '\t' && C <= '\r'); }

inline char lowerCase(char C) {
  return C >= 'A' && C <= 'Z' ? static_cast<char>(C - 'A' + 'a') : C;
}

inline std::string_view trim(std::string_view Text) {
  while (!Text.empty() && isBlank(Text.front()))
    Text.remove_prefix(1);
  while (!Text.empty() && isBlank(Text.back()))
    Text.remove_suffix(1);
  return Text;
}

/// Removes and returns the text before Separator, and removes that too.
inline std::string_view takeUntil(std::string_view &Text, char Separator) {
  size_t Size = 0;
  while (Size != Text.size() && Text[Size] != Separator)
    ++Size;
  std::string_view Head(Text.data(), Size);
  Text.remove_prefix(Size == Text.size() ? Size : Size + 1);
  return Head;
}

/// Whether Text is Word, which is in lower case. A dash counts as "_".
inline bool isWord(std::string_view Text, std::string_view Word) {
  if (Text.size() != Word.size())
    return false;
  for (size_t I = 0; I != Text.size(); ++I)
    if ((Text[I] == '-' ? '_' : lowerCase(Text[I])) != Word[I])
      return false;
  return true;
}

/// The place of Text in a list like "trace|count", or -1.
inline int indexOfWord(std::string_view Text, std::string_view Words) {
  for (int Index = 0; !Words.empty(); ++Index)
    if (isWord(Text, takeUntil(Words, '|')))
      return Index;
  return -1;
}

inline bool parseNumber(std::string_view Text, uint64_t &Value) {
  Value = 0;
  for (char C : Text)
    if (!isDigit(C) || __builtin_mul_overflow(Value, 10, &Value) ||
        __builtin_add_overflow(Value, C - '0', &Value))
      return false;
  return !Text.empty();
}

/// A decimal number and what follows it, as in "1.5 G".
struct Quantity {
  std::string_view Number, Unit;

  explicit Quantity(std::string_view Text) : Unit(trim(Text)) {
    size_t Size = 0;
    while (Size != Unit.size() && (isDigit(Unit[Size]) || Unit[Size] == '.'))
      ++Size;
    Number = {Unit.data(), Size};
    Unit = trim({Unit.data() + Size, Unit.size() - Size});
  }

  /// The number times Factor, rounded down. Factor is below 2^60.
  bool times(uint64_t Factor, uint64_t &Value) const {
    std::string_view Fraction = Number;
    std::string_view Whole = takeUntil(Fraction, '.');
    if (!parseNumber(Whole, Value) && (!Whole.empty() || Fraction.empty()))
      return false;
    uint64_t Part = 0;
    for (; !Fraction.empty(); Fraction.remove_suffix(1)) {
      if (!isDigit(Fraction.back()))
        return false;
      Part = (Part + Factor * (Fraction.back() - '0')) / 10;
    }
    return !__builtin_mul_overflow(Value, Factor, &Value) &&
           !__builtin_add_overflow(Value, Part, &Value);
  }

  /// With no unit, the number is of seconds.
  bool toNanoseconds(uint64_t &Ns) const {
    constexpr uint64_t Micro = 1000, Minute = 60 * NsPerSecond;
    static constexpr uint64_t Factors[] = {
        NsPerSecond, NsPerSecond, NsPerSecond,     1,
        Micro,       Micro,       1000 * Micro,    Minute,
        Minute,      60 * Minute, Minute * 60 * 24};
    int Index = indexOfWord(Unit, "|s|sec|ns|us|\xc2\xb5s|ms|m|min|h|d");
    return Index >= 0 && times(Factors[Index], Ns) && Ns <= INT64_MAX;
  }

  /// K, KB and KiB all stand for 1024, and so on up to T.
  bool toBytes(uint64_t &Bytes) const {
    int Index =
        indexOfWord(Unit, "|b|bytes|k|kb|kib|m|mb|mib|g|gb|gib|t|tb|tib");
    return Index >= 0 && times(uint64_t(1) << (Index / 3 * 10), Bytes);
  }
};

} // namespace tasktrail::typed

#endif
