// A row of the report's data, packed so that its bytes sort as its fields do.
// A row is therefore its own key in the external sorter.

#ifndef TASKTRAIL_REPORT_DATA_ROW_H
#define TASKTRAIL_REPORT_DATA_ROW_H

#include "tasktrail/parser.h"

namespace tasktrail::report {

/// Text that many rows repeat, by its number in Data. 0 stands for null.
struct SharedText {
  uint32_t Number = 0;
};

struct Field {
  enum class Type : uint8_t { Null, Number, Text, Shared, Json };
  Type Is = Type::Null;
  /// Of a Number or a Shared field.
  int64_t Number = 0;
  /// Of a Text or a Json field. It points into the row.
  std::string_view Text;
  /// The size of the row up to and including this field.
  size_t End = 0;
};

class Row {
public:
  /// Starts again, with the bytes of some first fields or with nothing.
  Row &reset(std::string_view Start = {}) {
    Bytes = Start;
    return *this;
  }
  template <class... T> Row &add(const T &...Fields) {
    (put(Fields), ...);
    return *this;
  }
  operator std::string_view() const { return Bytes; }

private:
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  void put(T Number) {
    putNumber(int64_t(Number));
  }
  template <class T> void put(const std::optional<T> &Maybe) {
    Maybe ? put(*Maybe) : put(SharedText());
  }
  /// Two fields: the process and the number.
  void put(records::Id Task) { add(Task.Process, Task.Number); }
  void put(const char *Text) { put(std::string_view(Text)); }
  void put(const std::string &Text) { put(std::string_view(Text)); }
  /// A NUL in it becomes U+2400, the symbol for one.
  void put(std::string_view Text);
  void put(SharedText Text);
  /// All the fields of another row.
  void put(const Row &More) { Bytes += More.Bytes; }
  /// What is not null, a whole number or text is kept as JSON.
  void put(const Value &Any);
  void putNumber(int64_t Number);

  std::string Bytes;
};

void unpack(std::string_view Packed, std::vector<Field> &Into);

} // namespace tasktrail::report

#endif
