// A struct for each kind of record in log_records.h, for Stream::write.
//
// One function encodes them all, from a kind's Layout and a word for each
// field. That is smaller than code for each kind, and is built for speed once.

#ifndef TASKTRAIL_RUNTIME_LOG_RECORDS_H
#define TASKTRAIL_RUNTIME_LOG_RECORDS_H

#include "log/RecordWriter.h"

namespace tasktrail::rt::record {

/// Items that their owner knows how to write.
struct List {
  const void *First;
  size_t Count;
  /// For all the items.
  size_t Room;
  /// Returns where they end.
  uint8_t *(*WriteItems)(uint8_t *Out, const List &);
};

/// As in log_records.h. Those that are written alike have one value.
enum class Encoding : uint8_t {
  Number,
  Time,
  Task,
  Job,
  NextTask,
  NextJob,
  NextInstance,
  Amount,
  Text,
  Texts,
  Small = Number,
  Flag = Number,
  Frames = Texts,
};

template <Encoding Is>
using TypeOf = std::conditional_t<
    Is == Encoding::Text, const rt::Text &,
    std::conditional_t<Is == Encoding::Texts, const List &, uint64_t>>;

struct Layout {
  uint8_t Tag;
  uint8_t Count;
  Encoding Fields[14];
};

/// One field's value.
union Word {
  uint64_t Number;
  const rt::Text *Text;
  const List *Items;

  [[gnu::always_inline]] Word(uint64_t Value) : Number(Value) {}
  [[gnu::always_inline]] Word(const rt::Text &Value) : Text(&Value) {}
  [[gnu::always_inline]] Word(const List &Value) : Items(&Value) {}
};

/// The bytes that a value may take beyond those of a number.
[[gnu::always_inline]] inline size_t extraRoom(uint64_t) { return 0; }
[[gnu::always_inline]] inline size_t extraRoom(const rt::Text &Value) {
  return Value.Size + 2 * MaxNumberSize;
}
[[gnu::always_inline]] inline size_t extraRoom(const List &Value) {
  return Value.Room;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of code.
#define TASKTRAIL_MEMBER(Is, Name) TypeOf<Encoding::Is> Name;
#define TASKTRAIL_STRUCT(Name, ItsTag, In, Members)                            \
  struct Name {                                                                \
    static constexpr uint8_t Tag = ItsTag;                                     \
    static constexpr auto Chunk = format::ChunkKind::In;                       \
    Members                                                                    \
  };
TASKTRAIL_RECORDS(TASKTRAIL_STRUCT, TASKTRAIL_MEMBER, TASKTRAIL_MEMBER)

template <class... Encodings>
constexpr Layout makeLayout(uint8_t Tag, Encodings... Fields) {
  return {Tag, sizeof...(Fields), {Fields...}};
}
template <class Record> constexpr Layout LayoutOf = {};
#define TASKTRAIL_ENCODING(Is, Name) , Encoding::Is
#define TASKTRAIL_LAYOUT(Name, Tag, In, Encodings)                             \
  template <>                                                                  \
  inline constexpr Layout LayoutOf<Name> = makeLayout(Tag Encodings);
TASKTRAIL_RECORDS(TASKTRAIL_LAYOUT, TASKTRAIL_ENCODING, TASKTRAIL_ENCODING)

/// withFields calls Use with the record's layout and then its fields.
#define TASKTRAIL_ARGUMENT(Is, Name) , Fields.Name
#define TASKTRAIL_WITH_FIELDS(Name, Tag, In, Arguments)                        \
  template <class Function>                                                    \
  [[gnu::always_inline]] inline auto withFields(const Name &Fields,            \
                                                Function Use) {                \
    return Use(LayoutOf<Name> Arguments);                                      \
  }
TASKTRAIL_RECORDS(TASKTRAIL_WITH_FIELDS, TASKTRAIL_ARGUMENT, TASKTRAIL_ARGUMENT)
// NOLINTEND(bugprone-macro-parentheses)

#undef TASKTRAIL_MEMBER
#undef TASKTRAIL_STRUCT
#undef TASKTRAIL_ENCODING
#undef TASKTRAIL_LAYOUT
#undef TASKTRAIL_ARGUMENT
#undef TASKTRAIL_WITH_FIELDS

/// The most that a record can take: its tag, its length and its fields.
inline size_t roomFor(const Layout &Of, size_t Extra) {
  return 5 + Of.Count * MaxNumberSize + Extra;
}

[[gnu::always_inline]] inline void writeField(RecordWriter &Out, Encoding Is,
                                              Word Value) {
  Previous &Last = Out.Into.Last;
  switch (Is) {
  case Encoding::Number:
    Out.number(Value.Number);
    return;
  case Encoding::Time:
    Out.time(Value.Number);
    return;
  case Encoding::Task:
    Out.difference(Value.Number, Last.Task);
    return;
  case Encoding::Job:
    if (Value.Number != Last.Job)
      Last.noteJob(Value.Number);
    Out.difference(Value.Number, Last.Job);
    return;
  case Encoding::NextTask:
    Out.next(Value.Number, Last.Task);
    return;
  case Encoding::NextJob:
    Out.nextJob(Value.Number);
    return;
  case Encoding::NextInstance:
    Out.next(Value.Number, Last.Instance);
    return;
  case Encoding::Amount:
    Out.amount(Value.Number);
    return;
  case Encoding::Text:
    Out.text(*Value.Text);
    return;
  case Encoding::Texts:
    Out.number(Value.Items->Count);
    Out.Out = Value.Items->WriteItems(Out.Out, *Value.Items);
    return;
  }
  __builtin_unreachable();
}

/// The chunk has the room that roomFor gives.
void append(OpenChunk &To, const Layout &Of, const Word *Values, size_t Extra);

} // namespace tasktrail::rt::record

#endif
