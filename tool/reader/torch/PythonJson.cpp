// Rewrites the few things that Python's json module writes and simdjson
// refuses. Only text that failed to parse takes this slower way.

#include "reader/torch/PythonJson.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace tasktrail::torch {
namespace {

constexpr size_t EscapeSize = sizeof("\\uXXXX") - 1;

/// Whether the text starts with an escape in the 1,024 code units from First.
bool startsWithSurrogate(StringRef Text, unsigned First) {
  unsigned Unit;
  return Text.starts_with("\\u") && !Text.substr(2, 4).getAsInteger(16, Unit) &&
         Unit - First < 0x400;
}

/// Moves the rest of a string, with its closing quote, from Text to Out.
void moveString(StringRef &Text, std::string &Out) {
  constexpr unsigned High = 0xd800, Low = 0xdc00;
  for (bool Closed = false; !Closed && !Text.empty();) {
    size_t Size = Text.front() == '\\' ? 2 : 1;
    Closed = Text.front() == '"';
    if (startsWithSurrogate(Text, High) &&
        startsWithSurrogate(Text.substr(EscapeSize), Low)) {
      Size = 2 * EscapeSize;
    } else if (startsWithSurrogate(Text, High) ||
               startsWithSurrogate(Text, Low)) {
      Out += "\\ufffd";
      Text = Text.substr(EscapeSize);
      continue;
    }
    Out += Text.take_front(Size);
    Text = Text.substr(Size);
  }
}

void moveNumber(StringRef &Text, std::string &Out) {
  StringRef Number = Text.take_front(Text.find_first_not_of("0123456789+-.eE"));
  Text = Text.drop_front(Number.size());
  Out += Number;
  int64_t Fitting;
  if (Number.find_first_of(".eE") == StringRef::npos &&
      Number.getAsInteger(10, Fitting))
    Out += ".0";
}

std::string standardize(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    if (Text.consume_front("NaN") || Text.consume_front("Infinity") ||
        Text.consume_front("-Infinity")) {
      Out += "null";
    } else if (isDigit(Text.front())) {
      moveNumber(Text, Out);
    } else {
      Out += Text.front();
      Text = Text.drop_front();
      if (Out.back() == '"')
        moveString(Text, Out);
    }
  }
  return json::isUTF8(Out) ? Out : json::fixUTF8(Out);
}

} // namespace

simdjson::simdjson_result<Json> PythonJsonParser::parse(StringRef Text) {
  if (Padded.size() < Text.size() + simdjson::SIMDJSON_PADDING)
    Padded.resize(Text.size() + simdjson::SIMDJSON_PADDING);
  std::copy(Text.begin(), Text.end(), Padded.begin());
  simdjson::simdjson_result<Json> Result =
      Parser.parse(Padded.data(), Text.size(), /*realloc_if_needed=*/false);
  if (!Result.error())
    return Result;
  return Parser.parse(standardize(Text));
}

} // namespace tasktrail::torch
