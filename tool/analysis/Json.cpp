// Escapes text and formats numbers, straight into the writer's buffer.

#include "analysis/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include <charconv>
#include <cmath>

using namespace llvm;
using namespace tasktrail;

JsonKey::JsonKey(std::string_view Name, char Before) : Padded(1, Before) {
  appendJsonString(Padded, Name);
  Padded += ':';
  Size = Padded.size();
  Padded.resize(alignTo(Size, BlockSize));
}

void JsonWriter::grow(size_t Added) {
  size_t Size = text().size();
  Space.reserve(Size + Added);
  Space.resize_for_overwrite(Space.capacity());
  End = Space.begin() + Size;
  Limit = Space.end();
}

/// Writes the character that Text starts with, and returns its size.
size_t JsonWriter::special(StringRef Text) {
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Point = 0;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &Point, strictConversion) !=
      conversionOK) {
    raw("\\ufffd");
    return 1;
  }
  size_t Size = Next - Text.bytes_begin();
  if (Point == '"' || Point == '\\')
    raw("\\").raw(Text.take_front());
  else if (Point == '\n')
    raw("\\n");
  else if (Point == '\t')
    raw("\\t");
  // Some readers of lines also break them at U+2028 and U+2029.
  else if (Point < 0xa0 || (Point >= 0x2028 && Point <= 0x202e))
    raw("\\u").raw(
        toHex({uint8_t(Point >> 8), uint8_t(Point)}, /*LowerCase=*/true));
  else
    raw(Text.take_front(Size));
  return Size;
}

/// Takes a signed byte, or a vector of them.
template <class T> static auto needsEscape(T Byte) {
  return (Byte < ' ') | (Byte == 0x7f) | (Byte == '"') | (Byte == '\\');
}

/// Copies the start of the text that needs no escape, and returns its size. It
/// goes by Blocks, of which the last overlaps the one before it.
template <class Block>
static size_t copyPlain(std::string_view Text, char *To) {
  size_t Size = 0;
  while (Text.size() >= sizeof(Block) && Size != Text.size()) {
    size_t At = std::min(Size, Text.size() - sizeof(Block));
    Block Bytes;
    std::memcpy(&Bytes, Text.data() + At, sizeof(Block));
    auto Found = needsEscape(Bytes);
    uint64_t Halves[2] = {};
    std::memcpy(Halves, &Found, sizeof(Found));
    if (Halves[0] | Halves[1])
      break;
    std::memcpy(To + At, &Bytes, sizeof(Block));
    Size = At + sizeof(Block);
  }
  for (; Size != Text.size() && !needsEscape(int8_t(Text[Size])); ++Size)
    To[Size] = Text[Size];
  return Size;
}

JsonWriter &JsonWriter::escaped(std::string_view Text) {
  using Long = int8_t __attribute__((vector_size(16)));
  using Short = int8_t __attribute__((vector_size(4)));
  while (!Text.empty()) {
    char *Start = extend(Text.size());
    size_t Plain = Text.size() >= sizeof(Long) ? copyPlain<Long>(Text, Start)
                                               : copyPlain<Short>(Text, Start);
    End = Start + Plain;
    Text.remove_prefix(Plain);
    if (!Text.empty())
      Text.remove_prefix(special(Text));
  }
  return *this;
}

JsonWriter &JsonWriter::string(std::string_view Text) {
  return raw("\"").escaped(Text).raw("\"");
}

constexpr uint64_t NineDigits = 100'000'000, Zeros = 0x3030303030303030;

/// The eight digits of a number below NineDigits, one in each byte, with the
/// first in the lowest. Each step halves all the groups of digits at once,
/// dividing by multiplication. It has no branch, unlike std::to_chars.
static uint64_t eightDigits(uint32_t Number) {
  uint64_t Fours = Number / 10000 | uint64_t(Number % 10000) << 32;
  uint64_t Hundreds = (Fours * 10486 >> 20) & 0x0000007f0000007f;
  uint64_t Twos = Hundreds | (Fours - Hundreds * 100) << 16;
  uint64_t Tens = (Twos * 103 >> 10) & 0x000f000f000f000f;
  return Tens | (Twos - Tens * 10) << 8;
}

JsonWriter &JsonWriter::digits(uint64_t Number) {
  if (Number >= NineDigits) {
    char *Last = integer(int64_t(Number / NineDigits)).extend(8);
    support::endian::write64le(Last, eightDigits(Number % NineDigits) | Zeros);
    return *this;
  }
  uint64_t Digits = eightDigits(Number);
  unsigned Leading = countr_zero(Digits | uint64_t(1) << 56) / 8;
  char *Start = extend(8);
  support::endian::write64le(Start, (Digits | Zeros) >> Leading * 8);
  End = Start + 8 - Leading;
  return *this;
}

JsonWriter &JsonWriter::real(double Number) {
  constexpr size_t Longest = 32;
  char *Start = extend(Longest);
  End = std::to_chars(Start, Start + Longest, Number).ptr;
  return *this;
}

JsonWriter &JsonWriter::thousandths(int64_t Count) {
  // A double's shortest form is its exact decimal if that has at most 15
  // digits, except that a whole number may be shorter with an exponent.
  constexpr int64_t FifteenDigits = 999'999'999'999'999;
  auto Fraction = unsigned(Count % 1000);
  if (!Count)
    return integer(0);
  if (!Fraction || Count < 0 || Count > FifteenDigits)
    return real(double(Count) / 1000);
  char *Point = integer(Count / 1000).extend(4);
  Point[0] = '.';
  Point[1] = char('0' + Fraction / 100);
  Point[2] = char('0' + Fraction / 10 % 10);
  Point[3] = char('0' + Fraction % 10);
  End = Point + 2 + (Fraction % 100 != 0) + (Fraction % 10 != 0);
  return *this;
}

JsonWriter &JsonWriter::value(records::Id Task) {
  if (!Task)
    return null();
  raw("\"t").digits(Task.Number);
  if (Task.Process)
    raw("@").digits(Task.Process + 1);
  return raw("\"");
}

JsonWriter &JsonWriter::value(const records::Site *At) {
  if (!At)
    return null();
  auto UnlessZero = [](uint32_t Number) {
    return Number ? std::optional(Number) : std::nullopt;
  };
  key("file", '{').value(records::unlessEmpty(At->File));
  key("line").value(UnlessZero(At->Line));
  key("column").value(UnlessZero(At->Column));
  key("function").value(records::unlessEmpty(At->Function));
  key("macro").value(records::unlessEmpty(At->Macro));
  key("object").value(records::unlessEmpty(At->Object));
  return raw("}");
}

JsonWriter &JsonWriter::other(const Value &Cell) {
  if (const auto *Text = Cell.getIf<std::string>())
    return string(*Text);
  if (const auto *At = Cell.getIf<const records::Site *>())
    return value(*At);
  if (const auto *Real = Cell.getIf<double>(); Real && std::isfinite(*Real))
    return real(*Real);
  if (const auto *Items = Cell.getIf<Value::List>()) {
    raw("[");
    for (const Value &Item : *Items)
      raw(&Item == Items->data() ? "" : ",").value(Item);
    return raw("]");
  }
  if (const auto *Fields = Cell.getIf<Value::Map>()) {
    raw("{");
    for (const auto &Field : *Fields) {
      raw(&Field == Fields->data() ? "" : ",").string(Field.first);
      raw(":").value(Field.second);
    }
    return raw("}");
  }
  return null();
}

void tasktrail::appendJsonString(std::string &Into, std::string_view Text) {
  Into += JsonWriter().value(Text).text();
}

void tasktrail::appendJson(std::string &Into, const Value &Cell) {
  Into += JsonWriter().value(Cell).text();
}
