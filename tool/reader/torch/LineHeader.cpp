// Recognizes record headers and launchers' prefixes.

#include "reader/torch/LineHeader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <charconv>

using namespace llvm;

namespace tasktrail::torch {
namespace {

/// L is a level and 0 a digit.
constexpr StringLiteral StampShape = "L0000 00:00:00.000000 ";

/// Whether the text fits the shape for as long as both last.
bool fitsStampShape(StringRef Text) {
  for (size_t I = 0, Size = std::min(Text.size(), StampShape.size()); I != Size;
       ++I) {
    char Shape = StampShape[I], C = Text[I];
    bool Fits = Shape == '0'   ? isDigit(C)
                : Shape == 'L' ? StringRef("VIWEC").contains(C)
                               : C == Shape;
    if (!Fits)
      return false;
  }
  return true;
}

std::optional<LineHeader> parseHeader(StringRef Line, size_t Start) {
  StringRef Text = Line.drop_front(Start);
  if (Text.size() < StampShape.size() || !fitsStampShape(Text))
    return std::nullopt;
  auto Digits = [&](size_t From, size_t Count) {
    uint64_t Number = 0;
    for (char C : Text.substr(From, Count))
      Number = Number * 10 + (C - '0');
    return Number;
  };
  LineHeader Header;
  Header.Prefix = Line.take_front(Start);
  Header.Time.Month = Digits(1, 2);
  Header.Time.Day = Digits(3, 2);
  uint64_t Second = (Digits(6, 2) * 60 + Digits(9, 2)) * 60 + Digits(12, 2);
  Header.Time.NanosecondOfDay = (Second * 1000000 + Digits(15, 6)) * 1000;
  if (Header.Time.Month - 1 >= 12 || Header.Time.Day - 1 >= 31)
    return std::nullopt;

  StringRef Rest = Text.drop_front(StampShape.size()).ltrim(' ');
  if (std::from_chars(Rest.begin(), Rest.end(), Header.Writer).ec !=
      std::errc())
    return std::nullopt;
  size_t Close = std::string_view(Rest).find("] ");
  if (Close == StringRef::npos)
    return std::nullopt;
  Header.Message = Rest.drop_front(Close + 2);
  return Header;
}

std::optional<int> leadingRank(StringRef Text) {
  int Rank;
  if (Text.consumeInteger(10, Rank) || Rank < 0)
    return std::nullopt;
  return Rank;
}

StringRef dropDigitsAtEnd(StringRef Text) { return Text.rtrim("0123456789"); }

} // namespace

std::optional<LineHeader> findHeader(StringRef Line) {
  constexpr size_t FirstColon = 8;
  for (size_t Colon = Line.find(':', FirstColon); Colon != StringRef::npos;
       Colon = Line.find(':', Colon + 1))
    if (auto Header = parseHeader(Line, Colon - FirstColon))
      return Header;
  return std::nullopt;
}

bool isCutHeader(StringRef Line) {
  if (auto Header = findHeader(Line))
    return StringRef("{").starts_with(Header->Message);
  if (Line.starts_with("["))
    Line = Line.split(':').second.ltrim(' ');
  return !Line.empty() && fitsStampShape(Line);
}

bool hasRecordBody(StringRef Line) {
  StringRef Head = Line.split("{\"").first;
  if (Head.size() == Line.size())
    return false;
  auto [Source, Gap] = Head.rsplit(']');
  return dropDigitsAtEnd(Source).ends_with(".py:") &&
         none_of(Gap, [](char C) { return isPrint(C) && C != ' '; });
}

std::optional<int> rankOfPrefix(StringRef Prefix) {
  if (size_t Tag = Prefix.rfind("[rank"); Tag != StringRef::npos)
    return leadingRank(Prefix.drop_front(Tag + strlen("[rank")));
  // torchrun writes [default3]:, mpirun [1,3]<stderr>: and srun 3:.
  Prefix = Prefix.trim(' ');
  if (!Prefix.consume_back(":"))
    return std::nullopt;
  if (!Prefix.consume_back("<stdout>"))
    Prefix.consume_back("<stderr>");
  bool Bracketed = Prefix.starts_with("[") && Prefix.consume_back("]");
  StringRef Before = dropDigitsAtEnd(Prefix);
  if (Bracketed ? Before.contains(':') : !Before.empty())
    return std::nullopt;
  return leadingRank(Prefix.drop_front(Before.size()));
}

std::optional<int> rankOfFileName(StringRef Path) {
  return leadingRank(sys::path::filename(Path).split("trace_rank_").second);
}

} // namespace tasktrail::torch
