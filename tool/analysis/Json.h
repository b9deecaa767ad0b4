// Values as JSON without spaces. Appending to a buffer is several times faster
// than llvm::json, which matters for listings of millions of rows.

#ifndef TASKTRAIL_ANALYSIS_JSON_H
#define TASKTRAIL_ANALYSIS_JSON_H

#include "tasktrail/parser.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstring>

namespace tasktrail {

/// A key that is known only at run time, made ready to be written many times.
class JsonKey {
public:
  /// Name is any text. Before is as for JsonWriter::key.
  JsonKey(std::string_view Name, char Before);

private:
  friend class JsonWriter;
  /// A copy of constant size needs no call, so Padded is whole blocks.
  static constexpr size_t BlockSize = 32;
  std::string Padded;
  size_t Size;
};

/// Writes whatever converts to a Value, mostly without making one. What takes
/// a literal is inlined, so that the literal becomes a few stores.
class JsonWriter {
public:
  JsonWriter() { grow(0); }
  JsonWriter(const JsonWriter &) = delete;
  JsonWriter &operator=(const JsonWriter &) = delete;

  std::string_view text() const {
    return {Space.begin(), size_t(End - Space.begin())};
  }
  /// Empties the writer. The text lasts until the next write.
  std::string_view take() {
    std::string_view Taken = text();
    End = Space.begin();
    return Taken;
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &raw(std::string_view Json) {
    Json.copy(extend(Json.size()), Json.size());
    return *this;
  }
  /// Name is not escaped. Before is '{' for an object's first key.
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &key(std::string_view Name,
                                               char Before = ',') {
    char *Next = extend(Name.size() + 4);
    *Next++ = Before;
    *Next++ = '"';
    Next += Name.copy(Next, Name.size());
    *Next++ = '"';
    *Next = ':';
    return *this;
  }
  JsonWriter &key(const JsonKey &Key) {
    char *Start = extend(Key.Padded.size());
    End = Start + Key.Size;
    for (size_t At = 0; At < Key.Size; At += JsonKey::BlockSize)
      std::memcpy(Start + At, &Key.Padded[At], JsonKey::BlockSize);
    return *this;
  }
  /// A text without its quotes. Invalid UTF-8 becomes U+FFFD, and whatever
  /// could steer a terminal is escaped.
  JsonWriter &escaped(std::string_view Text);
  /// The same bytes as value(Count / 1000.0), in a fraction of the time.
  JsonWriter &thousandths(int64_t Count);

  JsonWriter &value(const Value &Cell) {
    if (const auto *Number = Cell.getIf<int64_t>())
      return integer(*Number);
    if (const auto *Truth = Cell.getIf<bool>())
      return value(*Truth);
    return Cell.isNull() ? null() : other(Cell);
  }
  JsonWriter &value(records::Id Task);
  /// An object: file, line, column, function, macro and object.
  JsonWriter &value(const records::Site *At);
  JsonWriter &value(const records::JobRef *Job) {
    return Job ? string(Job->Name) : null();
  }
  JsonWriter &value(const records::Stage *In) {
    return In ? string(In->Name) : null();
  }
  template <class T> JsonWriter &value(const std::optional<T> &Maybe) {
    return Maybe ? value(*Maybe) : null();
  }
  template <class T> JsonWriter &value(const T &Given) {
    if constexpr (std::is_same_v<T, bool>)
      return Given ? raw("true") : raw("false");
    else if constexpr (std::is_integral_v<T>)
      return integer(int64_t(Given));
    else if constexpr (std::is_convertible_v<const T &, std::string_view>)
      return string(Given);
    else
      return value(Value(Given));
  }
  JsonWriter &null() { return raw("null"); }

private:
  /// Adds bytes, which the caller fills.
  LLVM_ATTRIBUTE_ALWAYS_INLINE char *extend(size_t Added) {
    if (LLVM_UNLIKELY(size_t(Limit - End) < Added))
      grow(Added);
    return std::exchange(End, End + Added);
  }
  void grow(size_t Added);
  JsonWriter &integer(int64_t Number) {
    if (Number < 0)
      return raw("-").digits(-uint64_t(Number));
    if (Number > 9)
      return digits(Number);
    *extend(1) = char('0' + Number);
    return *this;
  }
  JsonWriter &digits(uint64_t Number);
  JsonWriter &real(double Number);
  JsonWriter &string(std::string_view Text);
  size_t special(llvm::StringRef Text);
  JsonWriter &other(const Value &Cell);

  /// The text is the part of Space before End. Limit is the end of Space.
  llvm::SmallVector<char, 128> Space;
  char *End = Space.begin(), *Limit = Space.end();
};

/// For text that is put together in a string.
void appendJsonString(std::string &Into, std::string_view Text);
void appendJson(std::string &Into, const Value &Cell);

} // namespace tasktrail

#endif
