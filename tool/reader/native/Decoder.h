// Decodes a chunk of records, of either format.
//
// Each pass over a log is a visitor. The decoder is a template, so that a pass
// pays only for the records that it looks at.

#ifndef TASKTRAIL_READER_NATIVE_DECODER_H
#define TASKTRAIL_READER_NATIVE_DECODER_H

#include "reader/native/ChunkFile.h"
#include "reader/native/Cursor.h"
#include <vector>

/// Records as the log has them, with their differences undone. Times are ticks.
namespace tasktrail::native::stored {

/// What each encoding of log_records.h decodes to.
namespace types {
using Number = uint64_t;
using Small = uint32_t;
using Flag = bool;
using Time = uint64_t;
using Task = uint64_t;
using Job = uint64_t;
using NextTask = uint64_t;
using NextJob = uint64_t;
using NextInstance = uint64_t;
using Text = native::Text;
using Texts = std::vector<std::string_view>;
/// As they are stored.
using Frames = std::string_view;
using Amount = int64_t;
} // namespace types

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define TASKTRAIL_MEMBER(Encoding, Name) types::Encoding Name = {};
#define TASKTRAIL_STRUCT(Name, Tag, In, Members)                               \
  struct Name {                                                                \
    Members                                                                    \
  };
TASKTRAIL_RECORDS(TASKTRAIL_STRUCT, TASKTRAIL_MEMBER, TASKTRAIL_MEMBER)
#undef TASKTRAIL_STRUCT
#undef TASKTRAIL_MEMBER

/// 0 for the records that have no length, which are declared below.
template <class Record> constexpr uint8_t TagOf = 0;
template <class Record> constexpr const char *NameOf = nullptr;

/// forEachField calls Visit with each field's name and value.
#define TASKTRAIL_VISIT(Encoding, Name) Visit(#Name, Read.Name);
#define TASKTRAIL_DESCRIBE(Name, Tag, In, VisitFields)                         \
  template <> inline constexpr uint8_t TagOf<Name> = Tag;                      \
  template <> inline constexpr const char *NameOf<Name> = #Name;               \
  template <class Function>                                                    \
  void forEachField(const Name &Read, Function Visit) {                        \
    VisitFields                                                                \
  }
TASKTRAIL_RECORDS(TASKTRAIL_DESCRIBE, TASKTRAIL_VISIT, TASKTRAIL_VISIT)
#undef TASKTRAIL_DESCRIBE
#undef TASKTRAIL_VISIT
// NOLINTEND(bugprone-macro-parentheses)

struct Spawn {
  uint64_t Ticks = 0, Task = 0, Parent = 0, Job = 0;
  uint32_t Site = 0, Stage = 0;
  bool Profiled = false;
};
/// The start of a slice. Format 1 leaves Job 0, here and in a Slice.
struct Enter {
  uint64_t Task = 0, Job = 0, Ticks = 0;
};
/// The end of one.
struct Slice {
  uint64_t Task = 0, Job = 0, Begin = 0, End = 0, Nested = 0;
  uint64_t run() const { return End - Begin - std::min(Nested, End - Begin); }
};

/// A visitor derives from this, and overloads visit for what it wants.
struct Visitor {
  template <class Record> void visit(const Record &) {}
  /// Whether it also gets the records from before Chunk::KeptFrom.
  static constexpr bool WantsLeftovers = false;
};

struct Decoded {
  /// No record failed to make sense.
  bool Sound;
  uint64_t Records;
  /// The time of the last whole record that has one.
  uint64_t LastTicks;
  /// Some record is not a Thread, a spawn, or the start or end of a slice.
  bool AnyRare = false;
};

template <format::ChunkKind Kind, class Pass> class Decoder {
public:
  Decoder(const Chunk &From, std::string_view Bytes, Pass &Visitor)
      : In(Bytes), Visitor(Visitor), Format1(From.Format1), Now(From.BaseTicks),
        KeptFrom(From.KeptFrom) {}

  /// Stops at a record that makes no sense.
  Decoded run() {
    while (!In.atEnd())
      step();
    return {In.ok(), Records, Last, AnyRare};
  }

  /// Decodes one record, of which there must be one.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void step() {
    uint8_t Tag = In.tag();
    if constexpr (Kind == format::ChunkKind::Lane)
      if (readShort(Tag))
        return;
    // Where every task is a job, the records of jobs are as frequent as any.
    Kind == format::ChunkKind::Jobs ? readLong(Tag) : readRare(Tag);
  }
  /// The time of that record, or of the last one if it has none. Not for
  /// format 1.
  uint64_t nextTicks() const {
    using namespace format;
    Cursor Ahead = In;
    uint8_t Tag = Ahead.tag();
    if (Tag == TagOf<Thread> || Tag == TagOf<Usage> || Tag == TagOf<Count>)
      return Now;
    if (!numbersAfter(Tag))
      Ahead.number();
    return Now + Ahead.number();
  }
  const Cursor &rest() const { return In; }
  /// Goes on with the bytes that have been added to the chunk.
  void resume(std::string_view Added) { In = Cursor(Added); }

private:
  uint64_t readNumber() { return In.number(); }
  uint32_t readSmall() { return In.small(); }
  bool readFlag() { return In.number() != 0; }
  LLVM_ATTRIBUTE_ALWAYS_INLINE uint64_t readTime() {
    return Now += In.number();
  }
  uint64_t readTask() { return In.idAfter(Task, Format1); }
  uint64_t readJob() { return In.idAfter(Job, Format1); }
  uint64_t readNextTask() { return Task = In.idAfter(Task); }
  uint64_t readNextJob() { return Job = In.idAfter(Job); }
  LLVM_ATTRIBUTE_ALWAYS_INLINE uint64_t readOtherJob() {
    uint64_t Before = std::exchange(SomeJob, In.idAfter(SomeJob));
    return Job = SomeJob == Before && Job && !Format1 ? 0 : SomeJob;
  }
  uint64_t readNextInstance() { return Instance = In.plusDifference(Instance); }
  LLVM_ATTRIBUTE_ALWAYS_INLINE Text readText() { return In.text(); }
  types::Texts readTexts() {
    types::Texts Read;
    for (uint64_t Count = In.number(); Count && In.ok(); --Count)
      Read.push_back(In.text().Bytes);
    return Read;
  }
  std::string_view readFrames() { return In.frames(); }
  int64_t readAmount() { return In.plainAmount(); }

  template <class Record>
  [[gnu::flatten]] LLVM_ATTRIBUTE_ALWAYS_INLINE void
  deliver(const Record &Read) {
    if (LLVM_UNLIKELY(!In.ok()))
      return;
    if constexpr (!Pass::WantsLeftovers && !std::is_same_v<Record, Thread>)
      if (LLVM_UNLIKELY(Now < KeptFrom))
        return;
    ++Records;
    Last = Now;
    Visitor.visit(Read);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void readSpawn(uint8_t Fields) {
    using namespace format;
    // A local, so that a visitor copies it from registers.
    Spawn Read;
    Read.Ticks = readTime();
    Read.Task = Spawned =
        Fields & SpawnTask ? In.idAfter(Spawned) : Spawned + 1;
    Read.Parent = Fields &SpawnParent ? Parent = In.idAfter(Parent) : Parent;
    Read.Job = Fields & SpawnJob ? readOtherJob() : Job;
    Read.Site = Fields &SpawnSite ? Site = In.small() : Site;
    Read.Stage = Fields &SpawnStage ? Stage = In.small() : Stage;
    Read.Profiled = Fields & SpawnProfiled;
    deliver(Read);
  }

  /// Reads what every record of a slice but the short Leave starts with.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void readTimeAndJob(uint8_t Tag) {
    readTime();
    if (Tag & format::TagOtherJob)
      readOtherJob();
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void enter() {
    if (Depth++)
      Outer.push_back(Innermost);
    Innermost = {Task, Format1 ? 0 : Job, Now};
    deliver(Enter{Task, Innermost.Job, Now});
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void wake(uint32_t At, uint64_t Resumer) {
    enter();
    AnyRare = true;
    deliver(Resumption{Now, Task, Job, At, Resumer});
  }

  void readWake() {
    readNextTask();
    uint32_t At = In.small();
    uint64_t Coded = In.number();
    wake(At, Coded ? In.checkedId(Task + unzigzag(Coded - 1)) : 0);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void leave() {
    Slice Read{Innermost.Task, Innermost.Job, Innermost.Begin, Now,
               Innermost.Nested};
    if (!Depth || Read.Begin > Now) {
      In.fail();
      return;
    }
    if (--Depth) {
      Innermost = Outer.back();
      Outer.pop_back();
      Innermost.Nested += Now - Read.Begin;
    }
    deliver(Read);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void readFullLeave() {
    readNextTask();
    uint64_t Length = In.number(), Nested = In.number();
    if (Length > Now)
      In.fail();
    Depth = 0;
    Outer.clear();
    deliver(Slice{Task, Format1 ? 0 : Job, Now - Length, Now, Nested});
  }

  /// Returns false if the tag is not that of a record without a length.
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool readShort(uint8_t Tag) {
    using namespace format;
    if ((Tag & ~0x3f) == TagSpawn) {
      readSpawn(Tag);
      return true;
    }
    switch (Tag) {
    case TagEnterNext:
    case TagEnterNext | TagOtherJob:
      readTimeAndJob(Tag);
      ++Task;
      enter();
      return true;
    case TagEnter:
    case TagEnter | TagOtherJob:
    case TagResume:
    case TagResume | TagOtherJob:
      readTimeAndJob(Tag);
      readNextTask();
      enter();
      return true;
    case TagWake:
    case TagWake | TagOtherJob:
      readTimeAndJob(Tag);
      readWake();
      return true;
    case TagWakeAgain:
    case TagWakeAgain | TagOtherJob:
      readTimeAndJob(Tag);
      wake(In.small(), 0);
      return true;
    case TagLeave:
      readTime();
      leave();
      return true;
    case TagLeaveFull:
    case TagLeaveFull | TagOtherJob:
      readTimeAndJob(Tag);
      readFullLeave();
      return true;
    default:
      return false;
    }
  }

  void readRare(uint8_t Tag) {
    AnyRare |= Tag != TagOf<Thread>;
    readLong(Tag);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void readLong(uint8_t Tag) {
    const char *ChunkEnd = Format1 ? nullptr : In.narrow(In.number());
    switch (Tag) {
#define TASKTRAIL_READ(Encoding, Name) Read.Name = read##Encoding();
#define TASKTRAIL_READ_LATER(Encoding, Name)                                   \
  if (!Format1 && !In.atEnd())                                                 \
    Read.Name = read##Encoding();
#define TASKTRAIL_CASE(Name, ItsTag, ItsChunk, ReadFields)                     \
  case ItsTag:                                                                 \
    if constexpr (Kind == format::ChunkKind::ItsChunk) {                       \
      stored::Name Read;                                                       \
      ReadFields deliver(Read);                                                \
    } else {                                                                   \
      In.fail();                                                               \
    }                                                                          \
    break;
      // NOLINTNEXTLINE(bugprone-branch-clone): the other chunks' kinds.
      TASKTRAIL_RECORDS(TASKTRAIL_CASE, TASKTRAIL_READ, TASKTRAIL_READ_LATER)
#undef TASKTRAIL_CASE
#undef TASKTRAIL_READ_LATER
#undef TASKTRAIL_READ
    default:
      if (Format1 || Tag < format::FirstOpenTag)
        In.fail();
      readTime();
    }
    if (!Format1)
      In.widen(ChunkEnd);
  }

  Cursor In;
  Pass &Visitor;
  bool Format1, AnyRare = false;
  uint64_t Now, KeptFrom, Last = 0, Records = 0;
  /// What differences are from.
  uint64_t Task = 0, Job = 0, SomeJob = 0, Instance = 0;
  /// Those of the latest spawn.
  uint64_t Spawned = 0, Parent = 0;
  uint32_t Site = 0, Stage = 0;
  /// The slices that a short Leave may end. Outer has all but the innermost.
  struct OpenSlice {
    uint64_t Task = 0, Job = 0, Begin = 0, Nested = 0;
  } Innermost;
  size_t Depth = 0;
  std::vector<OpenSlice> Outer;
};

/// Clang flattens only the direct calls, so the functions on the way from here
/// to the visitor ask to be inlined too.
template <format::ChunkKind Kind, class Pass>
[[gnu::flatten]] Decoded decode(const Chunk &From, std::string_view Bytes,
                                Pass &Visitor) {
  return Decoder<Kind, Pass>(From, Bytes, Visitor).run();
}

/// Gives the visitor the records of the chunk at that index of the file's list.
template <format::ChunkKind Kind, class Pass>
void visitChunk(ChunkFile &File, size_t Index, std::vector<char> &Buffer,
                Pass &Visitor) {
  File.read(Index, Buffer, [&](const Chunk &From, std::string_view Bytes) {
    return decode<Kind>(From, Bytes, Visitor).Sound;
  });
}

/// Gives the visitor the records of every chunk of a kind.
template <format::ChunkKind Kind, class Pass>
Decoded visitAll(ChunkFile &File, Pass &Visitor) {
  Decoded All{true, 0, 0};
  File.forEach(Kind, [&](const Chunk &From, std::string_view Bytes) {
    Decoded One = decode<Kind>(From, Bytes, Visitor);
    All = {All.Sound && One.Sound, All.Records + One.Records,
           std::max(All.LastTicks, One.LastTicks), All.AnyRare || One.AnyRare};
    return One.Sound;
  });
  return All;
}

} // namespace tasktrail::native::stored

#endif
