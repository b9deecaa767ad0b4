// Writes JSON without spaces.

#include "analysis/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <charconv>
#include <cmath>

using namespace llvm;
using namespace tasktrail;

/// Appends the character that Text starts with, and returns its size.
static size_t appendSpecial(std::string &Into, StringRef Text) {
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Point = 0;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &Point, strictConversion) !=
      conversionOK) {
    Into += "\\ufffd";
    return 1;
  }
  size_t Size = Next - Text.bytes_begin();
  if (Point == '"' || Point == '\\')
    Into += {'\\', Text[0]};
  else if (Point == '\n')
    Into += "\\n";
  else if (Point == '\t')
    Into += "\\t";
  // Some readers of lines also break them at U+2028 and U+2029.
  else if (Point < 0xa0 || (Point >= 0x2028 && Point <= 0x202e))
    Into += "\\u" +
            toHex({uint8_t(Point >> 8), uint8_t(Point)}, /*LowerCase=*/true);
  else
    Into.append(Text.data(), Size);
  return Size;
}

void tasktrail::appendJsonEscaped(std::string &Into, std::string_view Text) {
  while (!Text.empty()) {
    size_t Plain = 0;
    while (Plain != Text.size() && isPrint(Text[Plain]) && Text[Plain] != '"' &&
           Text[Plain] != '\\')
      ++Plain;
    Into.append(Text.data(), Plain);
    Text.remove_prefix(Plain);
    if (!Text.empty())
      Text.remove_prefix(appendSpecial(Into, Text));
  }
}

void tasktrail::appendJsonString(std::string &Into, std::string_view Text) {
  Into += '"';
  appendJsonEscaped(Into, Text);
  Into += '"';
}

template <class T> static void appendNumber(std::string &Into, T Number) {
  char Digits[32];
  Into.append(Digits, std::to_chars(Digits, std::end(Digits), Number).ptr);
}

static void appendSite(std::string &Into, const records::Site &At) {
  auto Text = [&](std::string_view Before, std::string_view Field) {
    Into += Before;
    Field.empty() ? void(Into += "null") : appendJsonString(Into, Field);
  };
  auto Number = [&](std::string_view Before, uint32_t Field) {
    Into += Before;
    Field ? appendNumber(Into, Field) : void(Into += "null");
  };
  Text("{\"file\":", At.File);
  Number(",\"line\":", At.Line);
  Number(",\"column\":", At.Column);
  Text(",\"function\":", At.Function);
  Text(",\"macro\":", At.Macro);
  Text(",\"object\":", At.Object);
  Into += '}';
}

void tasktrail::appendJson(std::string &Into, const Value &Cell) {
  if (const auto *Number = Cell.getIf<int64_t>()) {
    appendNumber(Into, *Number);
  } else if (const auto *Text = Cell.getIf<std::string>()) {
    appendJsonString(Into, *Text);
  } else if (const auto *Truth = Cell.getIf<bool>()) {
    Into += *Truth ? "true" : "false";
  } else if (const auto *At = Cell.getIf<const records::Site *>()) {
    appendSite(Into, **At);
  } else if (const auto *Real = Cell.getIf<double>();
             Real && std::isfinite(*Real)) {
    appendNumber(Into, *Real);
  } else if (const auto *Items = Cell.getIf<Value::List>()) {
    Into += '[';
    for (const Value &Item : *Items) {
      if (&Item != Items->data())
        Into += ',';
      appendJson(Into, Item);
    }
    Into += ']';
  } else if (const auto *Fields = Cell.getIf<Value::Map>()) {
    Into += '{';
    for (const auto &Field : *Fields) {
      if (&Field != Fields->data())
        Into += ',';
      appendJsonString(Into, Field.first);
      Into += ':';
      appendJson(Into, Field.second);
    }
    Into += '}';
  } else {
    Into += "null";
  }
}
