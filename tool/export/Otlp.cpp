// Jobs, tasks and compiles as OpenTelemetry's spans, in OTLP's JSON encoding.
//
// Each line is one ExportTraceServiceRequest, of one process. A span's id is a
// function of its record alone, so a child can name its parent with no table,
// and a second export of a log gives the same ids.

#include "analysis/Json.h"
#include "analysis/StageSum.h"
#include "export/Export.h"
#include "reader/UnixTime.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::records;

namespace {

/// The collector's file receiver splits a line that is longer than 1 MB.
constexpr size_t LineSize = 256 << 10, LongestText = 8 << 10;

/// As in trace.proto.
constexpr char InternalSpan[] = "1", ServerSpan[] = "2", ErrorStatus[] = "2";

uint64_t hashOf(std::initializer_list<uint64_t> Words) {
  uint64_t Hash =
      xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Words.begin()),
                           Words.size() * sizeof(uint64_t)));
  return Hash ? Hash : 1;
}

/// Makes ids up for a job whose log has none, as a TORCH_TRACE has not.
Trace traceOf(const Record &Of) {
  Trace Known = Of.Job->In;
  if (Known.Span)
    return Known;
  Known.High = hashOf({Of.Proc->StartUnixNs, Of.Proc->Pid,
                       uint64_t(Of.Proc->Rank.value_or(-1))});
  Known.Low = Known.Span = hashOf({Known.High, Of.Job->Task.Number});
  return Known;
}

/// That of the job stands for its own task, and for a task with no number.
uint64_t spanOfTask(const Record &In, Id Task) {
  uint64_t OfJob = traceOf(In).Span;
  return !Task || Task == In.Job->Task
             ? OfJob
             : hashOf({OfJob, Task.Process, Task.Number});
}

class OtlpExport final : public Export {
public:
  std::string name() const override { return "otlp"; }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Job>([this](const Job &Given) { addJob(Given); });
    Context.on<Task>([this](const Task &Given) {
      if (Given.Job && !Given.isJob())
        addTask(Given);
    });
    Context.on<Compile>([this](const Compile &Given) {
      if (Given.Job)
        addCompile(Given);
    });
  }

  void conclude() override { endLine(); }
  void pause() override { endLine(); }

  void beginAttribute(std::string_view Key, std::string_view Type) {
    Pending.append(Pending.back() == '[' ? "" : ",").append(R"({"key":)");
    appendJsonString(Pending, Key);
    Pending.append(R"(,"value":{")").append(Type).append("\":");
  }
  void text(std::string_view Key, std::string_view Text) {
    if (Text.empty())
      return;
    beginAttribute(Key, "stringValue");
    appendJsonString(Pending, Text.substr(0, LongestText));
    Pending += "}}";
  }
  /// JSON's numbers cannot hold 64 bits, so the encoding quotes them.
  void number(std::string_view Key, int64_t Number) {
    beginAttribute(Key, "intValue");
    Pending.append("\"").append(std::to_string(Number)).append("\"}}");
  }
  void unlessZero(std::string_view Key, uint64_t Number) {
    if (Number)
      number(Key, int64_t(Number));
  }

  void beginLine(const Process &Proc) {
    Pending += R"({"resourceSpans":[{"resource":{"attributes":[)";
    text("service.name", Proc.Arguments.empty()
                             ? StringRef(Proc.Format)
                             : sys::path::filename(Proc.Arguments.front()));
    text("host.name", Proc.Host);
    unlessZero("process.pid", Proc.Pid);
    if (Proc.Rank)
      number("tasktrail.rank", *Proc.Rank);
    Pending += R"(]},"scopeSpans":[{"scope":{"name":"tasktrail"},"spans":[)";
    OfLine = &Proc;
  }

  void endLine() {
    if (!std::exchange(OfLine, nullptr))
      return;
    Pending += "]}]}]}\n";
    handOver();
  }

  /// Leaves the list of attributes open.
  void beginSpan(const Record &Of, std::string_view Name, uint64_t Span,
                 uint64_t Parent, uint64_t LengthNs, const Site *At,
                 const char *Kind = InternalSpan) {
    if (OfLine != Of.Proc || Pending.size() >= LineSize)
      endLine();
    if (OfLine)
      Pending += ',';
    else
      beginLine(*Of.Proc);
    Pending += R"({"traceId":")" + traceOf(Of).id() + R"(","spanId":")" +
               Trace::hex(Span);
    if (Parent)
      Pending += R"(","parentSpanId":")" + Trace::hex(Parent);
    Pending += R"(","name":)";
    appendJsonString(Pending, Name.substr(0, LongestText));
    uint64_t StartNs = unixTimeOf(Of);
    Pending.append(R"(,"kind":)").append(Kind);
    Pending += R"(,"startTimeUnixNano":")" + std::to_string(StartNs) +
               R"(","endTimeUnixNano":")" + std::to_string(StartNs + LengthNs) +
               R"(","attributes":[)";
    if (!At)
      return;
    text("code.file.path", At->File);
    unlessZero("code.line.number", At->Line);
    text("code.function.name", At->Function);
  }

  void endSpan(std::string_view Failure) {
    Pending += ']';
    if (!Failure.empty()) {
      Pending.append(R"(,"status":{"code":)").append(ErrorStatus);
      Pending += R"(,"message":)";
      appendJsonString(Pending, Failure.substr(0, LongestText));
      Pending += '}';
    }
    Pending += '}';
  }

  /// Takes a Job or a Task.
  template <class Work> void endWork(const Work &Of) {
    text("tasktrail.id", Of.Record::Task.str());
    if (Of.State != WorkState::Done)
      text("tasktrail.state", stateName(Of.State));
    number("tasktrail.run_ns", int64_t(Of.RunNs));
    unlessZero("tasktrail.blocked_ns", Of.BlockedNs);
    unlessZero("tasktrail.compile_ns", Of.CompileNs);
    unlessZero("tasktrail.compile_wait_ns", Of.CompileWaitNs);
    for (const Counter &Each : Of.Counters)
      number("tasktrail.count." + std::string(Each.Name), Each.Amount);
    endSpan(Of.Failed ? "left by an exception or a longjmp" : "");
  }

  void addJob(const Job &Given) {
    Trace In = traceOf(Given);
    std::string_view Group = Given.Record::Job->Group;
    beginSpan(Given, Group.empty() ? "job" : Group, In.Span, In.ParentSpan,
              Given.WallNs, Given.At, In.Remote ? ServerSpan : InternalSpan);
    text("tasktrail.job", Given.name());
    endWork(Given);
  }

  void addTask(const Task &Given) {
    beginSpan(Given, stageName(Given.In), spanOfTask(Given, Given.id()),
              spanOfTask(Given, Given.Parent), Given.WallNs, Given.At);
    if (Given.QueueNs)
      number("tasktrail.queue_ns", int64_t(*Given.QueueNs));
    endWork(Given);
  }

  void addCompile(const Compile &Given) {
    uint64_t Parent = spanOfTask(Given, Given.Task);
    beginSpan(Given, "compile " + std::string(Given.Engine),
              hashOf({Parent, Given.Thread, Given.TimeNs, Given.SpanNs}),
              Parent, Given.SpanNs, Given.At);
    text("tasktrail.label", Given.Label.value_or(""));
    unlessZero("tasktrail.recompile", Given.Recompile);
    if (Given.Running)
      text("tasktrail.state", stateName(WorkState::Running));
    endSpan(Given.Failure);
  }

  /// Null between lines.
  const Process *OfLine = nullptr;
};

const Registered<ExportFormat> Entry({"otlp", makeExport<OtlpExport>,
                                      ExportFormat::Streams});

} // namespace
