// Delivers a lane record that needs no assembly.
//
// A kind of record that has no overload of Translator::visit is delivered as a
// records::Other, with its fields as JSON. So a new kind can be read, selected
// and exported as soon as it is declared and written.

#ifndef TASKTRAIL_READER_NATIVE_TRANSLATOR_H
#define TASKTRAIL_READER_NATIVE_TRANSLATOR_H

#include "reader/native/LaneRecords.h"
#include "support/Excess.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace tasktrail::native {

inline records::Wait waitRecord(ChunkFile &File, Catalog &Names,
                                const stored::Wait &Read, uint32_t Thread) {
  const SiteEntry *At = Names.site(Read.Site);
  return {Names.record(Read.Task, Read.Job, excess(Read.End, Read.Span)),
          At ? At->Rule : "",
          At,
          Thread,
          File.nanoseconds(Read.Span),
          File.nanoseconds(Read.Own)};
}

class Translator : public stored::Visitor {
public:
  /// Only format 1 needs the survey.
  Translator(ChunkFile &File, Catalog &Names, Survey *Known, Sink &Into)
      : File(File), Names(Names), Known(Known),
        Spawns(Into.channel<records::Spawn>()),
        Compiles(Into.channel<records::Compile>()),
        CompileWaits(Into.channel<records::CompileWait>()),
        Waits(Into.channel<records::Wait>()),
        Suspensions(Into.channel<records::Suspension>()),
        Samples(Into.channel<records::Sample>()),
        Events(Into.channel<records::Event>()),
        Artifacts(Into.channel<records::Artifact>()),
        Others(Into.channel<records::Other>()) {}

  template <class Record> void visit(const Record &Read) {
    if constexpr (stored::TagOf<Record> >= format::FirstOpenTag)
      if (Others)
        deliverOther(Read);
  }

  void visit(const stored::Thread &Read) { Thread = Read.System; }

  // These become fields of tasks.
  void visit(const stored::Failure &) {}
  void visit(const stored::Worker &) {}

  void visit(const stored::Spawn &Read) {
    if (Spawns && Names.task(Read.Task))
      Spawns(spawnRecord(Names, Read, Thread));
  }

  void visit(const stored::Compile &Read) {
    deliverCompile(Read, Thread, /*Running=*/false);
  }

  void deliverCompile(const stored::Compile &Read, uint32_t On, bool Running) {
    if (!Compiles)
      return;
    records::Compile Given;
    static_cast<records::Record &>(Given) =
        Names.record(Read.Task, Read.Job, excess(Read.End, Read.Span));
    if (const SiteEntry *At = Names.site(Read.Site)) {
      Given.At = At;
      Given.Engine = At->Rule;
    }
    std::string Label = Read.Label.marked();
    if (!Read.Label.Null && !Running)
      Given.Label = Label;
    Given.Thread = On;
    Given.Running = Running;
    Given.WallNs = File.nanoseconds(Read.Own);
    Given.SpanNs = File.nanoseconds(Read.Span);
    if (Read.CpuNs)
      Given.CpuNs = Read.CpuNs;
    Given.Recompile = Read.Recompile;
    if (Read.Exit)
      Given.Failure = Read.Exit == uint32_t(format::ScopeExit::Longjmp)
                          ? "longjmp"
                          : "exception";
    Compiles(Given);
  }

  void visit(const stored::CompileWait &Read) {
    if (CompileWaits)
      CompileWaits({Names.record(Read.Task, Read.Job, Read.End), Thread,
                    File.nanoseconds(Read.Waited)});
  }

  void visit(const stored::Wait &Read) {
    if (Waits)
      Waits(waitRecord(File, Names, Read, Thread));
  }

  void visit(const stored::Resumption &Read) {
    if (Suspensions)
      Suspensions({Names.record(Read.Task, Read.Job, Read.Ticks),
                   Names.site(Read.Site), Thread, Names.task(Read.Resumer)});
  }

  void visit(stored::Sample Read) {
    if (!Samples)
      return;
    if (const stored::Spawn *Of =
            Known ? Known->ProfiledSpawns.find(Read.Task) : nullptr) {
      Read.Job = Of->Job;
      Read.Stage = Of->Stage;
    }
    Samples({Names.record(Read.Task, Read.Job, Read.Ticks),
             Names.stage(Read.Stage), Thread, Read.CpuNs,
             Names.sampleStack(Read.Frames)});
  }

  void visit(const stored::Event &Read) {
    if (Events)
      Events({Names.record(Read.Task, Read.Job, Read.Ticks), Read.Name.marked(),
              Read.Data.Bytes, Thread, Read.Data.Cut});
  }

  void visit(const stored::Artifact &Read) {
    if (Artifacts)
      Artifacts({Names.record(Read.Task, Read.Job, Read.Ticks),
                 Read.Name.marked(), Read.Data.Bytes, "", Read.Data.Cut});
  }

private:
  /// The record starts with the fields Ticks, Task and Job.
  template <class Record>
  LLVM_ATTRIBUTE_NOINLINE void deliverOther(const Record &Read) {
    llvm::json::Object Fields;
    stored::forEachField(Read, [&](llvm::StringRef Name, const auto &Value) {
      if (Name == "Ticks" || Name == "Task" || Name == "Job")
        return;
      llvm::json::Value &To = Fields[llvm::convertToSnakeFromCamelCase(Name)];
      if constexpr (!std::is_same_v<decltype(Value), const Text &>)
        To = Value;
      else if (!Value.Null)
        To = llvm::json::fixUTF8(Value.marked());
    });
    Others({Names.record(Read.Task, Read.Job, Read.Ticks),
            llvm::convertToSnakeFromCamelCase(stored::NameOf<Record>),
            llvm::formatv("{0}", llvm::json::Value(std::move(Fields))).str(),
            ""});
  }

  ChunkFile &File;
  Catalog &Names;
  Survey *Known;
  Channel<records::Spawn> Spawns;
  Channel<records::Compile> Compiles;
  Channel<records::CompileWait> CompileWaits;
  Channel<records::Wait> Waits;
  Channel<records::Suspension> Suspensions;
  Channel<records::Sample> Samples;
  Channel<records::Event> Events;
  Channel<records::Artifact> Artifacts;
  Channel<records::Other> Others;
  uint32_t Thread = 0;
};

} // namespace tasktrail::native

#endif
