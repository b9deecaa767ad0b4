// Escapes text and formats numbers, straight into the writer's buffer.

#include "analysis/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include <array>
#include <charconv>
#include <cmath>

using namespace llvm;
using namespace tasktrail;

JsonFragment::JsonFragment(std::string_view Json)
    : Padded(Json), Size(Json.size()) {
  Padded.resize(alignTo(Size + 1, BlockSize));
}

JsonFragment JsonFragment::key(std::string_view Name, char Before) {
  return JsonFragment(
      JsonWriter().raw({&Before, 1}).value(Name).raw(":").text());
}

char *JsonWriter::grow(size_t Added) {
  size_t Size = text().size();
  Space.reserve(Size + Added + Slack);
  Space.resize_for_overwrite(Space.capacity());
  Limit = Space.end() - Slack;
  return End = Space.begin() + Size;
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

/// Copies Blocks while they need no escape, and returns the size that is done.
/// The text has at least one, and the last overlaps the one before it.
template <class Block>
static size_t copyBlocks(std::string_view Text, char *To) {
  size_t Size = 0;
  while (Size != Text.size()) {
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
  return Size;
}

/// Copies the start of the text that needs no escape, and returns its size.
LLVM_ATTRIBUTE_ALWAYS_INLINE static size_t copyPlain(std::string_view Text,
                                                     char *To) {
  using Long = int8_t __attribute__((vector_size(16)));
  using Medium = int8_t __attribute__((vector_size(8)));
  using Short = int8_t __attribute__((vector_size(4)));
  size_t Size = Text.size() >= sizeof(Long)     ? copyBlocks<Long>(Text, To)
                : Text.size() >= sizeof(Medium) ? copyBlocks<Medium>(Text, To)
                : Text.size() >= sizeof(Short)  ? copyBlocks<Short>(Text, To)
                                                : 0;
  for (; Size != Text.size() && !needsEscape(int8_t(Text[Size])); ++Size)
    To[Size] = Text[Size];
  return Size;
}

JsonWriter &JsonWriter::escaped(std::string_view Text) {
  while (!Text.empty()) {
    char *Start = room(Text.size());
    size_t Plain = copyPlain(Text, Start);
    End = Start + Plain;
    Text.remove_prefix(Plain);
    if (!Text.empty())
      Text.remove_prefix(special(Text));
  }
  return *this;
}

JsonWriter &JsonWriter::string(std::string_view Text) {
  char *Next = room(Text.size() + 2);
  *Next++ = '"';
  size_t Plain = copyPlain(Text, Next);
  if (LLVM_UNLIKELY(Plain != Text.size()))
    return endAt(Next + Plain).escaped(Text.substr(Plain)).raw("\"");
  Next[Text.size()] = '"';
  return endAt(Next + Text.size() + 1);
}

/// The three digits of each number below 1000, the first in the lowest byte,
/// and in the highest byte how many of them are leading zeros.
constexpr auto Triples = [] {
  std::array<uint32_t, 1000> Table = {};
  for (uint32_t Number = 0; Number != Table.size(); ++Number)
    Table[Number] = 0x303030 | Number / 100 | Number / 10 % 10 << 8 |
                    Number % 10 << 16 | ((Number < 100) + (Number < 10)) << 24;
  return Table;
}();

/// Like the other functions that put digits, it may store bytes after them.
static char *putTriple(char *To, uint32_t Number) {
  support::endian::write32le(To, Triples[Number]);
  return To + 3;
}

static char *putLeadingTriple(char *To, uint32_t Number) {
  uint32_t Digits = Triples[Number], Zeros = Digits >> 24;
  support::endian::write32le(To, Digits >> Zeros * 8);
  return To + 3 - Zeros;
}

LLVM_ATTRIBUTE_NOINLINE static char *putBillions(char *To, uint64_t Number);

LLVM_ATTRIBUTE_ALWAYS_INLINE static char *putDigits(char *To, uint64_t Number) {
  auto Low = uint32_t(Number);
  if (Number < 1'000)
    return putLeadingTriple(To, Low);
  if (Number < 1'000'000)
    To = putLeadingTriple(To, Low / 1000);
  else if (Number < 1'000'000'000)
    To = putTriple(putLeadingTriple(To, Low / 1'000'000), Low / 1000 % 1000);
  else
    return putBillions(To, Number);
  return putTriple(To, Low % 1000);
}

static char *putBillions(char *To, uint64_t Number) {
  auto Low = uint32_t(Number % 1'000'000'000);
  To = putTriple(putDigits(To, Number / 1'000'000'000), Low / 1'000'000);
  return putTriple(putTriple(To, Low / 1000 % 1000), Low % 1000);
}

char *JsonWriter::putInteger(char *To, int64_t Number) {
  uint64_t Size = Number;
  if (LLVM_UNLIKELY(Number < 0)) {
    *To++ = '-';
    Size = -Size;
  }
  return putDigits(To, Size);
}

char *JsonWriter::putId(char *To, records::Id Task) {
  *To++ = '"';
  *To++ = 't';
  To = putDigits(To, Task.Number);
  if (Task.Process) {
    *To++ = '@';
    To = putDigits(To, Task.Process + 1);
  }
  *To++ = '"';
  return To;
}

JsonWriter &JsonWriter::real(double Number) {
  char *Start = room(Slack);
  return endAt(std::to_chars(Start, Start + Slack, Number).ptr);
}

JsonWriter &JsonWriter::thousandths(int64_t Count) {
  // A double's shortest form is its exact decimal if that has at most 15
  // digits, except that a whole number may be shorter with an exponent.
  constexpr uint64_t FifteenDigits = 999'999'999'999'999;
  uint64_t Whole = uint64_t(Count) / 1000;
  auto Fraction = uint32_t(uint64_t(Count) % 1000);
  if (!Count)
    return raw("0");
  if (!Fraction || uint64_t(Count) > FifteenDigits)
    return real(double(Count) / 1000);
  char *Point = putDigits(room(Slack), Whole);
  *Point = '.';
  putTriple(Point + 1, Fraction);
  return endAt(Point + 2 + (Fraction % 100 != 0) + (Fraction % 10 != 0));
}

JsonWriter &JsonWriter::value(const records::Site &At) {
  auto UnlessZero = [](uint32_t Number) {
    return Number ? std::optional(Number) : std::nullopt;
  };
  key("file", '{').value(records::unlessEmpty(At.File));
  key("line").value(UnlessZero(At.Line));
  key("column").value(UnlessZero(At.Column));
  key("function").value(records::unlessEmpty(At.Function));
  key("macro").value(records::unlessEmpty(At.Macro));
  key("object").value(records::unlessEmpty(At.Object));
  return raw("}");
}

LLVM_ATTRIBUTE_NOINLINE JsonWriter &
JsonWriter::remember(const records::Site &At) {
  constexpr size_t MostSites = 1024, LongestSite = 2048;
  size_t Start = text().size();
  std::string_view Json = value(At).text().substr(Start);
  if (KnownSites.size() == MostSites)
    forgetSites();
  if (Json.size() <= LongestSite)
    KnownSites.try_emplace(&At, Json);
  return *this;
}

JsonWriter &JsonWriter::value(const records::Site *At) {
  if (!At)
    return null();
  if (Mode == Sites::Fresh)
    return value(*At);
  auto Known = KnownSites.find(At);
  return Known == KnownSites.end() ? remember(*At) : raw(Known->second);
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
