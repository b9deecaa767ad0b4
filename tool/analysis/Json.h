// Values as JSON without spaces. Appending to a buffer is several times faster
// than llvm::json, which matters for listings of millions of rows.
//
// A store of a char may alias anything. So each write stores its bytes first
// and the text's new end last, which lets the compiler carry that end in a
// register from one inlined write to the next.

#ifndef TASKTRAIL_ANALYSIS_JSON_H
#define TASKTRAIL_ANALYSIS_JSON_H

#include "tasktrail/parser.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstring>

namespace tasktrail {

/// JSON that is known only at run time, made ready to be written many times.
class JsonFragment {
public:
  explicit JsonFragment(std::string_view Json = "");
  /// Name is any text. Before is as for JsonWriter::key.
  static JsonFragment key(std::string_view Name, char Before);

private:
  friend class JsonWriter;
  /// A copy of constant size needs no call, so Padded is one or more blocks.
  static constexpr size_t BlockSize = 32;
  std::string Padded;
  size_t Size;
};

/// Writes whatever converts to a Value, mostly without making one. What takes
/// a literal is inlined, so that the literal becomes a few stores.
class JsonWriter {
public:
  /// Remembered is quicker, but a site must then last until forgetSites().
  enum class Sites : uint8_t { Fresh, Remembered };
  explicit JsonWriter(Sites Mode = Sites::Fresh) : Mode(Mode) { grow(0); }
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
  /// Whether it is time to hand the text on, while it is still in the cache.
  bool isFull() const { return text().size() >= 64 << 10; }
  JsonWriter &dropBack(size_t Size) { return endAt(End - Size); }
  void forgetSites() { KnownSites.clear(); }

  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &raw(std::string_view Json) {
    char *Next = room(Json.size());
    return endAt(Next + Json.copy(Next, Json.size()));
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &raw(const JsonFragment &Json) {
    constexpr size_t Block = JsonFragment::BlockSize;
    size_t Size = Json.Size, At = 0;
    char *Start = room(Size + Block);
    const char *From = Json.Padded.data();
    do
      std::memcpy(Start + At, From + At, Block);
    while ((At += Block) < Size);
    return endAt(Start + Size);
  }
  /// Name is not escaped. Before is '{' for an object's first key.
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &key(std::string_view Name,
                                               char Before = ',') {
    char *Next = room(Name.size() + 4);
    *Next++ = Before;
    *Next++ = '"';
    Next += Name.copy(Next, Name.size());
    *Next++ = '"';
    *Next++ = ':';
    return endAt(Next);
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
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &value(records::Id Task) {
    return Task ? endAt(putId(room(Slack), Task)) : null();
  }
  /// An object: file, line, column, function, macro and object.
  JsonWriter &value(const records::Site &At);
  JsonWriter &value(const records::Site *At);
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &value(const records::JobRef *Job) {
    return Job ? string(Job->Name) : null();
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &value(const records::Stage *In) {
    return In ? string(In->Name) : null();
  }
  template <class T>
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &
  value(const std::optional<T> &Maybe) {
    return Maybe ? value(*Maybe) : null();
  }
  template <class T>
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &value(const T &Given) {
    if constexpr (std::is_same_v<T, bool>)
      return Given ? raw("true") : raw("false");
    else if constexpr (std::is_integral_v<T>)
      return integer(int64_t(Given));
    else if constexpr (std::is_convertible_v<const T &, std::string_view>)
      return string(Given);
    else
      return value(Value(Given));
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &null() { return raw("null"); }

private:
  /// Enough for any number or id.
  static constexpr size_t Slack = 64;

  /// Where that many bytes may be stored. They are text only after endAt.
  LLVM_ATTRIBUTE_ALWAYS_INLINE char *room(size_t Size) {
    bool Fits = __builtin_constant_p(Size) && Size <= Slack
                    ? End <= Limit
                    : Limit - End >= ptrdiff_t(Size);
    return LLVM_LIKELY(Fits) ? End : grow(Size);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &endAt(char *Next) {
    End = Next;
    return *this;
  }
  char *grow(size_t Added);

  /// These two need Slack bytes, and return the end of what they wrote.
  static char *putInteger(char *To, int64_t Number);
  static char *putId(char *To, records::Id Task);
  LLVM_ATTRIBUTE_ALWAYS_INLINE JsonWriter &integer(int64_t Number) {
    char *Next = room(Slack);
    if (uint64_t(Number) > 9)
      return endAt(putInteger(Next, Number));
    *Next = char('0' + Number);
    return endAt(Next + 1);
  }
  JsonWriter &real(double Number);
  JsonWriter &string(std::string_view Text);
  size_t special(llvm::StringRef Text);
  JsonWriter &other(const Value &Cell);
  JsonWriter &remember(const records::Site &At);

  /// The text is the part of Space before End. Limit is Slack before its end.
  llvm::SmallVector<char, 4 * Slack> Space;
  char *End = Space.begin(), *Limit = End;
  Sites Mode;
  llvm::DenseMap<const records::Site *, JsonFragment> KnownSites;
};

/// For text that is put together in a string.
void appendJsonString(std::string &Into, std::string_view Text);
void appendJson(std::string &Into, const Value &Cell);

} // namespace tasktrail

#endif
