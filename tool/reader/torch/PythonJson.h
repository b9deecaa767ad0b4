// Parses JSON as Python writes it, which is not quite JSON.

#ifndef TASKTRAIL_READER_TORCH_PYTHONJSON_H
#define TASKTRAIL_READER_TORCH_PYTHONJSON_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <simdjson.h>
#include <string>

namespace tasktrail::torch {

using Json = simdjson::dom::element;

class PythonJsonParser {
public:
  /// NaN and the infinities become null, integers past 64 bits become doubles,
  /// and what is not Unicode becomes U+FFFD. The result lasts until the next
  /// call.
  simdjson::simdjson_result<Json> parse(llvm::StringRef Text);

private:
  simdjson::dom::parser Parser;
  /// A copy of the text, with the room after it that simdjson needs.
  std::string Padded;
};

/// An object's field, unless it is absent, null or of another type.
template <class T> std::optional<T> field(Json Object, std::string_view Name) {
  T Value;
  if (Object[Name].get(Value))
    return std::nullopt;
  return Value;
}

inline std::string_view textField(Json Object, std::string_view Name) {
  return field<std::string_view>(Object, Name).value_or("");
}

} // namespace tasktrail::torch

#endif
