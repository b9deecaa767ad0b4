// Decodes a Lane chunk. Each pass over the lanes is a visitor, and this is a
// template so that a pass pays only for the records it looks at.

#ifndef TASKTRAIL_READER_NATIVE_LANEDECODER_H
#define TASKTRAIL_READER_NATIVE_LANEDECODER_H

#include "reader/native/ChunkFile.h"
#include "reader/native/Cursor.h"

/// Lane records with their differences undone. Times are in ticks.
namespace tasktrail::native::lane {

struct Thread {
  uint32_t System = 0;
  /// Unlike the system's id, it is never reused.
  uint64_t Number = 0;
};
struct Spawn {
  uint64_t Ticks = 0, Task = 0, Parent = 0, Job = 0;
  uint32_t Site = 0, Stage = 0;
  bool Profiled = false;
};
struct Enter {
  uint64_t Task = 0, Ticks = 0;
};
struct Slice {
  uint64_t Task = 0, Begin = 0, End = 0, Nested = 0;
  uint64_t run() const { return End - Begin - std::min(Nested, End - Begin); }
};
struct Job {
  uint64_t Task, Number;
  Text Name;
};
struct Compile {
  uint64_t End, Task, Job;
  uint32_t Site;
  uint64_t Span, Own, CpuNs;
  bool Recompile;
  Text Label;
};
struct CompileWait {
  uint64_t End, Task, Job, Waited;
};
struct Usage {
  uint64_t Task;
  records::Usage Used;
};
struct Sample {
  uint64_t Ticks, Task, CpuNs;
  std::string_view Frames;
};
struct Count {
  uint64_t Task, Job;
  Text Name;
  int64_t Amount;
};
struct Event {
  uint64_t Ticks, Task, Job;
  Text Name, Data;
};
struct Artifact : Event {};

/// A visitor derives from this, and overloads visit for what it wants.
struct Visitor {
  template <class Record> void visit(const Record &) {}
};

struct Decoded {
  /// No record failed to make sense.
  bool Sound;
  uint64_t Records;
  /// The time of the last whole record that has one.
  uint64_t LastTicks;
};

template <class Pass> class Decoder {
public:
  Decoder(const Chunk &From, std::string_view Bytes, Pass &Visitor)
      : In(Bytes), Visitor(Visitor), Now(From.BaseTicks) {}

  /// Stops at a record that makes no sense.
  Decoded run() {
    while (!In.atEnd()) {
      uint8_t Byte = In.tag();
      if ((Byte & ~0x3f) == uint8_t(format::Tag::Spawn))
        readSpawn(Byte);
      else
        readRecord(format::Tag(Byte));
    }
    return {In.ok(), Records, Last};
  }

private:
  uint64_t advance() { return Now += In.number(); }

  template <class Record> void deliver(const Record &Read) {
    if (LLVM_UNLIKELY(!In.ok()))
      return;
    ++Records;
    Last = Now;
    Visitor.visit(Read);
  }

  void readSpawn(uint8_t Fields) {
    using namespace format;
    Spawned.Ticks = advance();
    Spawned.Task =
        Fields & SpawnTask ? In.idAfter(Spawned.Task) : Spawned.Task + 1;
    if (Fields & SpawnParent)
      Spawned.Parent = In.idAfter(Spawned.Parent);
    if (Fields & SpawnJob)
      Spawned.Job = In.idAfter(Spawned.Job);
    if (Fields & SpawnSite)
      Spawned.Site = In.small();
    if (Fields & SpawnStage)
      Spawned.Stage = In.small();
    Spawned.Profiled = Fields & SpawnProfiled;
    deliver(Spawned);
  }

  void enter(uint64_t Entered) {
    Task = Entered;
    EnteredAt = Now;
    Open = true;
    deliver(Enter{Task, Now});
  }

  void leave(uint64_t Begin, uint64_t Nested) {
    if (Begin > Now)
      In.fail();
    Open = false;
    deliver(Slice{Task, Begin, Now, Nested});
  }

  void readRecord(format::Tag Kind) {
    using format::Tag;
    switch (Kind) {
    case Tag::EnterNext:
      advance();
      return enter(Task + 1);
    case Tag::Enter:
    case Tag::Resume:
      advance();
      return enter(In.idAfter(Task));
    case Tag::Leave:
      advance();
      if (!Open)
        In.fail();
      return leave(EnteredAt, 0);
    case Tag::LeaveFull: {
      advance();
      Task = In.idAfter(Task);
      uint64_t Length = In.number();
      return leave(Now - Length, In.number());
    }
    // The items of a braced list are evaluated in order.
    case Tag::Thread:
      return deliver(Thread{In.small(), In.id()});
    case Tag::Job:
      return deliver(Job{In.id(), In.id(), In.text()});
    case Tag::Compile:
      return deliver(Compile{advance(), In.id(), In.id(), In.small(),
                             In.number(), In.number(), In.number(),
                             In.number() != 0, In.text()});
    case Tag::CompileWait:
      return deliver(CompileWait{advance(), In.id(), In.id(), In.number()});
    case Tag::Usage:
      return deliver(Usage{
          In.id(),
          {In.number(), In.number(), In.number(), In.number(), In.number()}});
    case Tag::Sample:
      return deliver(Sample{advance(), In.id(), In.number(), In.frames()});
    case Tag::Count:
      return deliver(Count{In.id(), In.id(), In.text(), In.plainAmount()});
    case Tag::Event:
      return deliver(Event{advance(), In.id(), In.id(), In.text(), In.text()});
    case Tag::Artifact:
      return deliver(
          Artifact{{advance(), In.id(), In.id(), In.text(), In.text()}});
    default:
      In.fail();
    }
  }

  Cursor In;
  Pass &Visitor;
  uint64_t Now, Last = 0, Records = 0;
  uint64_t Task = 0, EnteredAt = 0;
  bool Open = false;
  Spawn Spawned;
};

/// With everything inlined, the decoder's state stays in registers.
template <class Pass>
[[gnu::flatten]] Decoded decode(const Chunk &From, std::string_view Bytes,
                                Pass &Visitor) {
  return Decoder(From, Bytes, Visitor).run();
}

/// Gives the visitor every lane's records.
template <class Pass> void visitAll(ChunkFile &File, Pass &Visitor) {
  File.forEach(format::ChunkKind::Lane,
               [&](const Chunk &From, std::string_view Bytes) {
                 return decode(From, Bytes, Visitor).Sound;
               });
}

} // namespace tasktrail::native::lane

#endif
