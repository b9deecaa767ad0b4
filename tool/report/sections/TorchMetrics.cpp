// What only a TORCH_TRACE log has: each compile's metrics, failures and
// restarts, and its Chrome events as one file.

#include "reader/torch/Metrics.h"
#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "llvm/ADT/StringRef.h"

namespace tasktrail::report {
namespace {

using torch::field;
using torch::Json;
using torch::textField;

constexpr size_t MostRows = 10000;
constexpr char EventsFile[] = "chromium_events.json";

Value jobAndRank(const records::Record &At) {
  if (!At.Job || !At.Proc->Rank)
    return jobLink(At.Job);
  return link(std::string(At.Job->Name) + " (" + processName(*At.Proc) + ")",
              addressOf(At.Job->Task));
}

Value placeOf(Json Metrics, const char *FileField, const char *LineField) {
  std::string File(textField(Metrics, FileField));
  std::optional<int64_t> Line = field<int64_t>(Metrics, LineField);
  return File.empty() ? Value()
                      : File + (Line ? ":" + std::to_string(*Line) : "");
}

Block allMetrics(Json Metrics, bool IsBackward) {
  TableBuilder Table({{"Metric", Cell::Code}, {"Value", Cell::Code}});
  simdjson::dom::object Members = Metrics.get_object().value_unsafe();
  for (auto [Name, Content] : Members)
    if (!Content.is_null())
      Table.add({Name, Content.is_string()
                           ? std::string(Content.get_string().value_unsafe())
                           : simdjson::minify(Content)});
  return Table.take(IsBackward ? "Metrics of the backward pass" : "Metrics");
}

class TorchMetricsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "pytorch"; }

  void start(ParserContext &Context) override {
    Driver = &Context;
    Context.on<records::Other>([this](const records::Other &Record) {
      if (!llvm::StringRef(Record.Name).ends_with("compilation_metrics"))
        return;
      Json Metrics;
      if (!Parser.parse(Record.Json)[Record.Name].get(Metrics) &&
          Metrics.is_object())
        addMetrics(Record, Metrics);
    });
    Context.on<records::Event>([this](const records::Event &Event) {
      if (Event.Proc->Format == torch::FormatName &&
          Event.Name == torch::ChromeEventName && !Event.Cut)
        Driver->emit(File{EventsFile, (ChromeEvents++ ? ",\n" : "[\n") +
                                          std::string(Event.Data)});
    });
  }

private:
  /// Returns the compile's state.
  const char *addSetbacks(const records::Other &Record, Json Metrics) {
    auto Add = [&](const char *State, std::string_view Reason, Value Place) {
      if (++SetbackCount <= MostRows)
        Setbacks.add({jobAndRank(Record), State, Reason, Place});
      return State;
    };
    const char *State = "ok";
    if (auto Reasons = field<simdjson::dom::array>(Metrics, "restart_reasons"))
      for (Json Each : *Reasons) {
        std::string_view Reason;
        if (Each.get(Reason))
          continue;
        State = Add("restarted", Reason, {});
        ++Restarts;
        Restarted.addLine(
            (Record.Job ? std::string(Record.Job->Name) + ": " : "") +
            excerpt(Reason.substr(0, Reason.find('\n')), 200));
      }
    if (std::string Failure = torch::failureOf(Metrics); !Failure.empty())
      State = Add("failed", Failure,
                  placeOf(Metrics, "fail_user_frame_filename",
                          "fail_user_frame_lineno"));
    return State;
  }

  void addMetrics(const records::Other &Record, Json Metrics) {
    const char *State = addSetbacks(Record, Metrics);
    bool IsBackward = Record.Name != "compilation_metrics" ||
                      field<bool>(Metrics, "is_forward") == false;
    std::string Function(textField(Metrics, "co_name"));
    if (Record.Job)
      showForJob(Record.Job->Task, 90, allMetrics(Metrics, IsBackward));
    if (++CompileCount > MostRows)
      return;
    Compiles.add(
        {IsBackward ? "(backward) " + Function : Function, jobAndRank(Record),
         State, torch::compileNs(Metrics),
         torch::durationOf(Metrics, "backend_compile_time_s",
                           {"aot_autograd_cumulative_compile_time_us"}),
         torch::durationOf(Metrics, "inductor_compile_time_s",
                           {"inductor_cumulative_compile_time_us"}),
         torch::durationOf(Metrics, "code_gen_time_s",
                           {"inductor_code_gen_cumulative_compile_time_us"}),
         field<int64_t>(Metrics, "graph_op_count"),
         field<int64_t>(Metrics, "guard_count"),
         field<int64_t>(Metrics, "cache_size")});
  }

  void present() override {
    const char *Rest = "the first; `tasktrail export --to=jsonl` has them all";
    if (SetbackCount)
      show({"Compiles", 15},
           Setbacks.take("Failures and restarts")
               .showing(MostRows, SetbackCount, "failures and restarts", Rest));
    if (CompileCount)
      show({"Compiles", 16},
           Compiles.take("Metrics")
               .about("A job's page has all of its metrics.")
               .showing(MostRows, CompileCount, "compiles", Rest));
    if (Restarts) {
      Restarted.Headline = "Tracing restarted " + counted(Restarts, "time") +
                           ", as it does at a graph break";
      raise(std::move(Restarted));
    }
    if (!ChromeEvents)
      return;
    Driver->emit(File{EventsFile, "\n]\n"});
    Value::Map Link = link(EventsFile, pathOfFile(name(), EventsFile),
                           counted(ChromeEvents, "event") + ", for Perfetto");
    show({"Timeline", 31},
         Block("links", "Chrome events").set("links", Value::List{Link}));
  }

  ParserContext *Driver = nullptr;
  torch::PythonJsonParser Parser;
  TableBuilder Compiles{{{"Function", Cell::Code},
                         {"Job"},
                         {"State", Cell::State},
                         {"Total", Cell::Duration},
                         {"Backend", Cell::Duration},
                         {"Inductor", Cell::Duration},
                         {"Code generation", Cell::Duration},
                         {"Graph ops", Cell::Count},
                         {"Guards", Cell::Count},
                         {"Cache size", Cell::Count}}};
  TableBuilder Setbacks{{{"Job"},
                         {"State", Cell::State},
                         {"Reason", Cell::Code},
                         {"At", Cell::Code}}};
  uint64_t CompileCount = 0, SetbackCount = 0, Restarts = 0, ChromeEvents = 0;
  Finding Restarted{Finding::Level::Warning, "", addressOf("Compiles")};
};

const Registered<PartEntry> Entry({"pytorch", makePart<TorchMetricsPart>});

} // namespace
} // namespace tasktrail::report
