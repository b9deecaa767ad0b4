// `Cell = Value(Given)`, for cells that are used again and again. Making,
// moving and destroying a Value are three calls, where one store usually does.

#ifndef TASKTRAIL_ANALYSIS_OVERWRITE_H
#define TASKTRAIL_ANALYSIS_OVERWRITE_H

#include "tasktrail/parser.h"

namespace tasktrail {

/// Frees whatever the cell holds.
inline void makeNull(Value &Cell) {
  if (!Cell.isNull())
    Cell.Data.emplace<std::monostate>();
}

inline void overwriteText(Value &Cell, std::string_view Text) {
  constexpr size_t LargestKept = 256;
  auto *Old = std::get_if<std::string>(&Cell.Data);
  if (!Old || Old->capacity() > LargestKept)
    Cell.Data.emplace<std::string>(Text);
  else if (*Old != Text)
    *Old = Text;
}

template <class T> void overwrite(Value &Cell, T Given) {
  if constexpr (std::is_same_v<T, bool>) {
    Cell.Data = Given;
  } else if constexpr (std::is_integral_v<T>) {
    Cell.Data = int64_t(Given);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    overwriteText(Cell, Given);
  } else if constexpr (std::is_same_v<T, records::Id>) {
    Given ? overwriteText(Cell, Given.str()) : makeNull(Cell);
  } else if constexpr (std::is_same_v<T, const records::JobRef *> ||
                       std::is_same_v<T, const records::Stage *>) {
    Given ? overwriteText(Cell, Given->Name) : makeNull(Cell);
  } else if constexpr (std::is_same_v<T, const records::Site *>) {
    Given ? void(Cell.Data = Given) : makeNull(Cell);
  } else {
    makeNull(Cell);
    Cell = Value(std::move(Given));
  }
}

template <class T> void overwrite(Value &Cell, std::optional<T> Maybe) {
  Maybe ? overwrite(Cell, std::move(*Maybe)) : makeNull(Cell);
}

} // namespace tasktrail

#endif
