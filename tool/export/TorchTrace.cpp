// The log in PyTorch's TORCH_TRACE format, using only kinds of record that
// tlparse knows. A log that is already in that format is written as it was,
// without the prefixes and other output that a launcher mixed into it.

#include "analysis/Display.h"
#include "analysis/Json.h"
#include "export/ChromeEvents.h"
#include "export/Export.h"
#include "reader/UnixTime.h"
#include "reader/torch/Records.h"
#include "support/Spill.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MD5.h"
#include <ctime>

using namespace llvm;
using namespace tasktrail;

namespace {

/// Numbers jobs from 0, in the order in which they are first seen.
class FrameNumbers {
public:
  uint64_t numberOf(records::Id Job) {
    constexpr uint64_t PageSize = 1024;
    auto Page =
        Pages.try_emplace({Job.Process, Job.Number / PageSize}, Pages.size());
    uint64_t Index = Page.first->second * PageSize + Job.Number % PageSize;
    if (!Numbers.get(Index))
      Numbers.set(Index, ++Count);
    return Numbers.get(Index) - 1;
  }

private:
  /// Where each stretch of task numbers is in Numbers.
  DenseMap<std::pair<uint32_t, uint64_t>, uint64_t> Pages;
  /// One more than the job's number, or 0.
  SpillVector<uint32_t> Numbers;
  uint32_t Count = 0;
};

class TorchTraceExport final : public Export {
public:
  explicit TorchTraceExport(ExportSettings &Settings)
      : Events(Settings.OriginUnixNs, Event, [this](const records::Record &At) {
          StringRef Json = Event.take();
          if (!isTorch(At))
            writeRecord(At, torch::ChromeEventName, Value::Map(), Json);
        }) {}
  std::string name() const override { return "torch-trace"; }

private:
  static bool isTorch(const records::Record &At) {
    return At.Proc->Format == torch::FormatName;
  }

  /// Asks for the records that come from tasktrail's own logs.
  template <class Record>
  void translate(ParserContext &Context,
                 void (TorchTraceExport::*Add)(const Record &)) {
    Context.on<Record>([this, Add](const Record &Given) {
      if (Given.Proc->Format != torch::FormatName)
        (this->*Add)(Given);
    });
  }

  void writeLine(const records::Record &At, std::string_view Json,
                 StringRef Payload) {
    uint64_t Microseconds = unixTimeOf(At) / 1000;
    auto Seconds = time_t(Microseconds / 1000000);
    tm Date = {};
    gmtime_r(&Seconds, &Date);
    char Header[128];
    snprintf(Header, sizeof(Header),
             "V%02d%02d %02d:%02d:%02d.%06d %u tasktrail:0] ", Date.tm_mon + 1,
             Date.tm_mday, Date.tm_hour, Date.tm_min, Date.tm_sec,
             int(Microseconds % 1000000), At.Proc->Pid);
    write(Header);
    write(Json);
    if (!Payload.empty())
      for (StringRef Line : split(Payload, '\n')) {
        write("\n\t");
        write(Line);
      }
    write("\n");
  }

  void writeRecord(const records::Record &At, std::string_view Kind, Value Body,
                   std::optional<StringRef> Payload = {}) {
    Value::Map Record{{std::string(Kind), std::move(Body)}};
    if (At.Proc->Rank)
      Record.emplace_back("rank", At.Proc->Rank);
    if (At.Job) {
      Record.emplace_back("frame_id", Frames.numberOf(At.Job->Task));
      Record.emplace_back("frame_compile_id", 0);
      Record.emplace_back("attempt", 0);
    }
    // Readers of the format take lines of UTF-8.
    StringRef Text = Payload.value_or("");
    std::string Fixed;
    if (!json::isUTF8(Text))
      Text = Fixed = json::fixUTF8(Text);
    if (Payload)
      Record.emplace_back(
          "has_payload",
          MD5::hash(arrayRefFromStringRef(Text)).digest().str().str());
    std::string Json;
    appendJson(Json, std::move(Record));
    writeLine(At, Json, Text);
  }

  void writeArtifact(const records::Record &At, std::string_view Name,
                     StringRef Payload) {
    writeRecord(At, "artifact",
                Value::Map{{"name", Name}, {"encoding", "string"}}, Payload);
  }

  uint64_t intern(const records::Process *Proc, std::string_view Text) {
    auto [Entry, IsNew] = Strings.try_emplace(Text, Strings.size());
    if (IsNew) {
      Value::List Pair{Text, Entry->second};
      std::string Json = "{\"str\": ";
      appendJson(Json, Pair);
      writeLine({Proc, {}, nullptr, 0}, Json + "}", "");
    }
    return Entry->second;
  }

  void addProcess(const records::Process &Proc) {
    Strings.clear();
    // A string numbered 0 tells readers that another process starts.
    if (Proc.Format != torch::FormatName)
      intern(&Proc, "");
  }

  void addCompile(const records::Compile &Compile) {
    records::Site At = Compile.At ? *Compile.At : records::Site();
    Value::List Stack;
    if (Compile.Job)
      Stack.emplace_back(Value::Map{
          {"line", 0}, {"name", Compile.Job->Name}, {"filename", 0}});
    Stack.emplace_back(Value::Map{{"line", At.Line},
                                  {"name", At.Function},
                                  {"filename", intern(Compile.Proc, At.File)}});
    writeRecord(Compile, "dynamo_start", Value::Map{{"stack", Stack}});
    if (Compile.Running)
      return;
    records::Record End = Compile;
    End.TimeNs += Compile.SpanNs;
    writeRecord(End, "compilation_metrics",
                Value::Map{{"co_name", Compile.Label.value_or(Compile.Engine)},
                           {"co_filename", At.File},
                           {"co_firstlineno", At.Line},
                           {"entire_frame_compile_time_s",
                            double(Compile.WallNs) / 1e9}});
  }

  void addJob(const records::Job &Job) {
    writeArtifact(Job, "job",
                  "name: " + std::string(Job.Record::Job->Name) +
                      "\ntasks: " + displayCount(int64_t(Job.Tasks)) +
                      "\nwall: " + displayDuration(int64_t(Job.WallNs)) +
                      "\nrun: " + displayDuration(int64_t(Job.RunNs)) +
                      "\ncompile: " + displayDuration(int64_t(Job.CompileNs)));
  }

  void addArtifact(const records::Artifact &Artifact) {
    writeArtifact(Artifact, Artifact.Name, StringRef(Artifact.Payload));
  }

  void addRegistration(const records::Registration &Add) {
    Registrations += terminalSafe(std::string(Add.Registry) + " " +
                                  std::string(Add.Key.value_or("-")) + " " +
                                  (Add.At ? displaySite(*Add.At) : "")) +
                     "\n";
    constexpr size_t LargestArtifact = 8 << 20;
    if (Registrations.size() > LargestArtifact)
      writeRegistrations(Add.Proc, Add.TimeNs);
  }

  void writeRegistrations(const records::Process *Proc, uint64_t TimeNs) {
    if (!Registrations.empty())
      writeArtifact({Proc, {}, nullptr, TimeNs}, "registrations",
                    std::exchange(Registrations, {}));
  }

  void endProcess(const records::Census &End) {
    writeRegistrations(End.Proc, End.EndNs);
  }

  void subscribe(ParserContext &Context) override {
    Context.on<records::Process>(
        [this](const records::Process &Proc) { addProcess(Proc); });
    Context.on<records::Other>([this](const records::Other &Record) {
      if (isTorch(Record))
        writeLine(Record, Record.Json, Record.Payload);
    });
    Events.start(Context);
    translate(Context, &TorchTraceExport::addCompile);
    translate(Context, &TorchTraceExport::addJob);
    translate(Context, &TorchTraceExport::addArtifact);
    translate(Context, &TorchTraceExport::addRegistration);
    translate(Context, &TorchTraceExport::endProcess);
  }

  JsonWriter Event;
  ChromeEvents Events;
  FrameNumbers Frames;
  StringMap<uint64_t> Strings;
  std::string Registrations;
};

const Registered<ExportFormat>
    Entry({"torch-trace", makeExport<TorchTraceExport>,
           ExportFormat::NeedsOrigin | ExportFormat::Raw});

} // namespace
