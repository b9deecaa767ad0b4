// A struct for each kind of record in log_records.h, for Stream::write.

#ifndef TASKTRAIL_RUNTIME_LOG_RECORDS_H
#define TASKTRAIL_RUNTIME_LOG_RECORDS_H

#include "log/RecordWriter.h"

namespace tasktrail::rt::record {

/// Each encoding: the type of its values, the bytes that one may take beyond a
/// number's, and how it is written.
namespace encoding {

struct Number {
  using Type = uint64_t;
  static constexpr size_t extraRoom(Type) { return 0; }
  static void write(RecordWriter &Out, Type Value) { Out.number(Value); }
};
using Small = Number;
using Flag = Number;

struct Time : Number {
  static void write(RecordWriter &Out, Type Value) { Out.time(Value); }
};
struct Task : Number {
  static void write(RecordWriter &Out, Type Value) {
    Out.difference(Value, Out.previous().Task);
  }
};
struct Job : Number {
  static void write(RecordWriter &Out, Type Value) {
    if (Value != Out.previous().Job)
      Out.previous().Jobs.add(Value);
    Out.difference(Value, Out.previous().Job);
  }
};
struct NextTask : Number {
  static void write(RecordWriter &Out, Type Value) {
    Out.next(Value, Out.previous().Task);
  }
};
struct NextJob : Number {
  static void write(RecordWriter &Out, Type Value) {
    if (Value == Out.previous().Job)
      Out.number(0);
    else
      Out.nextJob(Value);
  }
};
struct NextInstance : Number {
  static void write(RecordWriter &Out, Type Value) {
    Out.next(Value, Out.previous().Instance);
  }
};
struct Amount : Number {
  static void write(RecordWriter &Out, Type Value) { Out.amount(Value); }
};

struct Text {
  using Type = const rt::Text &;
  static size_t extraRoom(Type Value) {
    return Value.Size + (Value.TailSize ? 2 * MaxNumberSize : 0);
  }
  static void write(RecordWriter &Out, Type Value) { Out.text(Value); }
};

/// Items that their owner knows how to write.
struct List {
  struct Type {
    const void *First;
    size_t Count;
    /// For all the items.
    size_t Room;
    void (*WriteItems)(RecordWriter &, const Type &);
  };
  static size_t extraRoom(const Type &Value) { return Value.Room; }
  static void write(RecordWriter &Out, const Type &Value) {
    Value.WriteItems(Out.number(Value.Count), Value);
  }
};
using Texts = List;
using Frames = List;

} // namespace encoding

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of code.
#define TASKTRAIL_MEMBER(Encoding, Name) encoding::Encoding::Type Name;
#define TASKTRAIL_STRUCT(Name, ItsTag, In, Members)                            \
  struct Name {                                                                \
    static constexpr uint8_t Tag = ItsTag;                                     \
    static constexpr auto Chunk = format::ChunkKind::In;                       \
    Members                                                                    \
  };
TASKTRAIL_RECORDS(TASKTRAIL_STRUCT, TASKTRAIL_MEMBER, TASKTRAIL_MEMBER)

#define TASKTRAIL_ADD_ROOM(Encoding, Name)                                     \
  Room.Numbers += MaxNumberSize;                                               \
  Room.Extra += encoding::Encoding::extraRoom(Fields.Name);
#define TASKTRAIL_MEASURE(Name, Tag, In, AddRooms)                             \
  inline RecordRoom roomFor(const Name &Fields) {                              \
    RecordRoom Room;                                                           \
    AddRooms return Room;                                                      \
  }
TASKTRAIL_RECORDS(TASKTRAIL_MEASURE, TASKTRAIL_ADD_ROOM, TASKTRAIL_ADD_ROOM)

#define TASKTRAIL_WRITE(Encoding, Name)                                        \
  encoding::Encoding::write(Out, Fields.Name);
#define TASKTRAIL_ENCODE(Name, Tag, In, Writes)                                \
  inline void encode(RecordWriter &Out, const Name &Fields) { Writes }
TASKTRAIL_RECORDS(TASKTRAIL_ENCODE, TASKTRAIL_WRITE, TASKTRAIL_WRITE)
// NOLINTEND(bugprone-macro-parentheses)

#undef TASKTRAIL_MEMBER
#undef TASKTRAIL_STRUCT
#undef TASKTRAIL_ADD_ROOM
#undef TASKTRAIL_MEASURE
#undef TASKTRAIL_WRITE
#undef TASKTRAIL_ENCODE

} // namespace tasktrail::rt::record

#endif
