// Every record as a line of JSON, under the schema in docs/exports.md.
//
// A field's name has one type in all kinds of row, so that DuckDB and Spark can
// load the file as one table. Removing a field, or changing its meaning, needs
// a new SchemaVersion; adding a field or a kind does not.

#include "analysis/Registry.h"
#include "export/Export.h"
#include "reader/torch/Records.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::records;

namespace {

constexpr int SchemaVersion = 1;

using Fields = Value::Map;

Fields operator+(Fields First, Fields Second) {
  std::move(Second.begin(), Second.end(), std::back_inserter(First));
  return First;
}

Value unlessEmpty(std::string_view Text) {
  return Text.empty() ? Value() : Value(Text);
}

Value framesOf(const Stack *Frames) {
  if (!Frames)
    return {};
  Value::List Sites;
  for (const Site &Frame : Frames->frames())
    Sites.emplace_back(&Frame);
  return Sites;
}

Value countersOf(const std::vector<Counter> &Counters) {
  Value::List Items;
  for (const Counter &Each : Counters)
    Items.emplace_back(Fields{{"name", Each.Name}, {"amount", Each.Amount}});
  return Items;
}

/// JSON cannot hold bytes that are not UTF-8.
Fields bytesOf(std::string_view Bytes) {
  bool IsText = json::isUTF8(Bytes);
  return {{"data", IsText ? Value(Bytes) : Value()},
          {"data_base64", IsText ? Value() : Value(encodeBase64(Bytes))}};
}

Fields timesOf(const Times &Of) {
  return {
      {"wall_ns", Of.WallNs},           {"run_ns", Of.RunNs},
      {"compile_ns", Of.CompileNs},     {"compile_count", Of.CompileCount},
      {"recompile_ns", Of.RecompileNs}, {"compile_wait_ns", Of.CompileWaitNs}};
}

Fields fieldsOf(const Process &Of) {
  return {{"pid", Of.Pid},
          {"parent_pid", Of.ParentPid},
          {"rank", Of.Rank},
          {"format", Of.Format},
          {"host", unlessEmpty(Of.Host)},
          {"options", unlessEmpty(Of.Options)},
          {"arguments", Value::List(Of.Arguments.begin(), Of.Arguments.end())},
          {"start_unix_ns", Of.StartUnixNs},
          {"ended", Of.Ended}};
}

Fields fieldsOf(const Registration &Of) {
  return {{"registry", Of.Registry},
          {"instance", Of.Instance},
          {"key", Of.Key},
          {"cut", Of.KeyCut},
          {"state", stateName(Of.Final)},
          {"site", Of.At},
          {"frames", framesOf(Of.Callers)}};
}

Fields fieldsOf(const Duplicate &Of) {
  return {{"registry", Of.Second.Registry}, {"instance", Of.Second.Instance},
          {"key", Of.Second.Key},           {"first", Of.First.At},
          {"second", Of.Second.At},         {"winner", winnerName(Of.Kept)}};
}

Fields fieldsOf(const Task &Of) {
  auto Used = [&](uint64_t Usage::*Figure) {
    return Of.Used ? Value((*Of.Used).*Figure) : Value();
  };
  return timesOf(Of) +
         Fields{{"parent", Of.Parent},
                {"stage", Of.In},
                {"site", Of.At},
                {"thread", Of.Thread},
                {"slices", Of.Slices},
                {"threads", Of.Threads},
                {"queue_ns", Of.QueueNs},
                {"cpu_ns", Used(&Usage::CpuNs)},
                {"voluntary_switches", Used(&Usage::VoluntarySwitches)},
                {"involuntary_switches", Used(&Usage::InvoluntarySwitches)},
                {"minor_faults", Used(&Usage::MinorFaults)},
                {"major_faults", Used(&Usage::MajorFaults)},
                {"profiled", Of.Profiled},
                {"running", Of.Running},
                {"counters", countersOf(Of.Counters)}};
}

Fields fieldsOf(const Slice &Of) {
  return {{"thread", Of.Thread},
          {"wall_ns", Of.WallNs},
          {"run_ns", Of.RunNs},
          {"running", Of.Running}};
}

Fields fieldsOf(const Job &Of) {
  return timesOf(Of) + Fields{{"site", Of.At},
                              {"tasks", Of.Tasks},
                              {"running", Of.Running},
                              {"counters", countersOf(Of.Counters)}};
}

Fields fieldsOf(const StageTotals &Of) {
  Value::List Buckets;
  for (const StageTotals::Bucket &Each : Of.Histogram)
    Buckets.emplace_back(Fields{{"low_ns", Each.LowNs},
                                {"high_ns", Each.HighNs},
                                {"slices", Each.Slices}});
  return {{"stage", Of.In},        {"spawned", Of.Spawned},
          {"started", Of.Started}, {"profiled_tasks", Of.Profiled},
          {"run_ns", Of.RunNs},    {"compile_ns", Of.CompileNs},
          {"max_ns", Of.MaxNs},    {"histogram", Buckets}};
}

Fields fieldsOf(const Compile &Of) {
  return {{"engine", Of.Engine},
          {"label", Of.Label},
          {"site", Of.At},
          {"thread", Of.Thread},
          {"wall_ns", Of.WallNs},
          {"cpu_ns", Of.CpuNs},
          {"recompile", Of.Recompile},
          {"failure", unlessEmpty(Of.Failure)}};
}

Fields fieldsOf(const CompileWait &Of) {
  return {{"thread", Of.Thread}, {"compile_wait_ns", Of.WaitNs}};
}

Fields fieldsOf(const Sample &Of) {
  return {{"stage", Of.In},
          {"thread", Of.Thread},
          {"cpu_ns", Of.CpuNs},
          {"frames", framesOf(Of.Frames)}};
}

Fields fieldsOf(const Event &Of) {
  return Fields{{"name", Of.Name}, {"thread", Of.Thread}, {"cut", Of.Cut}} +
         bytesOf(Of.Data);
}

Fields fieldsOf(const Artifact &Of) {
  return Fields{{"name", Of.Name},
                {"encoding", unlessEmpty(Of.Encoding)},
                {"cut", Of.Cut}} +
         bytesOf(Of.Payload);
}

Fields fieldsOf(const records::Link &Of) {
  return {{"name", Of.Name}, {"url", Of.Url}};
}

/// Its payload is in the artifact or event that follows.
Fields fieldsOf(const Other &Of) {
  return {{"name", Of.Name}, {"data", Of.Json}};
}

Fields fieldsOf(const torch::CompileStart &Of) {
  return {{"frames", framesOf(Of.Callers)}};
}

Fields fieldsOf(const torch::Phase &Of) {
  return {{"name", Of.Name}, {"thread", Of.Thread}, {"wall_ns", Of.WallNs}};
}

Fields fieldsOf(const Problem &Of) {
  return {{"name", Of.Name}, {"detail", Of.Detail}, {"count", Of.Count}};
}

Fields fieldsOf(const Census &Of) {
  return {{"records", Of.Records},   {"registrations", Of.Registrations},
          {"tasks", Of.Tasks},       {"jobs", Of.Jobs},
          {"compiles", Of.Compiles}, {"samples", Of.Samples},
          {"time_ns", Of.EndNs}};
}

/// Which process, task and job a record is about.
template <class T> Fields originOf(const T &Of) {
  if constexpr (std::is_same_v<T, Process>) {
    return {{"process", Of.Index}};
  } else if constexpr (std::is_same_v<T, Duplicate>) {
    return originOf(Of.Second);
  } else if constexpr (std::is_base_of_v<Record, T>) {
    const Record &At = Of;
    return {{"process", At.Proc->Index},
            {"task", At.Task},
            {"job", At.Job},
            {"job_id", At.Job ? At.Job->Task : Id()},
            {"time_ns", At.TimeNs}};
  } else {
    return {{"process", Of.Proc ? Value(Of.Proc->Index) : Value()}};
  }
}

class JsonlExport final : public Export {
public:
  std::string name() const override { return "jsonl"; }

private:
  void writeRow(std::string_view Kind, Fields Rest) {
    writeJson(Fields{{"kind", Kind}} + std::move(Rest));
    write("\n");
  }

  template <class... Kinds> void writeAll(ParserContext &Context) {
    (Context.on<Kinds>([this](const Kinds &Given) {
      writeRow(Kinds::Kind, originOf(Given) + fieldsOf(Given));
    }),
     ...);
  }

  void subscribe(ParserContext &Context) override {
    writeRow("header", {{"schema", "tasktrail"}, {"version", SchemaVersion}});
    writeAll<Process, Registration, Duplicate, Task, Slice, Job, StageTotals,
             Compile, CompileWait, Sample, Event, Artifact, records::Link,
             Other, torch::CompileStart, torch::Phase, Problem, Census>(
        Context);
  }
};

const Registered<ExportFormat> Entry({"jsonl", makeExport<JsonlExport>});

} // namespace
