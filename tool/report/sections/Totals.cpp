// The first screen's figures, and how much of the work is unattributed.

#include "analysis/Display.h"
#include "report/sections/Part.h"
#include "support/Excess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tasktrail::report {
namespace {

struct Split {
  uint64_t InJobs = 0, InOtherTasks = 0, Unattributed = 0;

  uint64_t total() const { return InJobs + InOtherTasks + Unattributed; }
  void add(const records::Record &At, uint64_t Amount) {
    (At.Job ? InJobs : At.Task ? InOtherTasks : Unattributed) += Amount;
  }
};

Value shareOf(const char *Name, uint64_t Amount, const char *Color) {
  return Value::Map{{"name", Name}, {"value", Amount}, {"color", Color}};
}

class TotalsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "totals"; }

  void start(ParserContext &Context) override {
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      CompileTime.add(Compile, Compile.WallNs);
    });
    Context.on<records::Task>([this](const records::Task &Task) {
      RunTime.add(Task, Task.RunNs);
      LoggedTasks.add(Task, 1);
    });
    Context.on<records::StageTotals>([this](const records::StageTotals &Stage) {
      Spawned += Stage.Spawned;
      (Stage.In ? StagesRunNs : RunTime.Unattributed) += Stage.RunNs;
      if (!Stage.In)
        CompileNsInNoTask += Stage.CompileNs;
    });
    Context.on<records::Census>(
        [this](const records::Census &End) { addProcess(End); });
  }

private:
  void addProcess(const records::Census &End) {
    const records::Process &Proc = *End.Proc;
    if (!Processes++) {
      std::vector<StringRef> Words(Proc.Arguments.begin(),
                                   Proc.Arguments.end());
      if (!Words.empty())
        Words.front() = sys::path::filename(Words.front());
      Result.Subject = Words.empty() ? std::string(Proc.Format) + " log"
                                     : excerpt(join(Words, " "));
    }
    FirstNs = std::min(FirstNs, Proc.StartUnixNs);
    LastNs = std::max(LastNs, Proc.StartUnixNs + End.EndNs);
    Sum.Jobs += End.Jobs;
    Sum.Compiles += End.Compiles;
    Sum.Registrations += End.Registrations;
    Sum.Records += End.Records;
  }

  void showFigures() {
    Value::List Figures{
        figure({"Duration", Cell::Duration}, LastNs - FirstNs),
        figure({"Processes", Cell::Count}, Processes),
        figure({"Jobs", Cell::Count}, Sum.Jobs),
        figure({"Tasks", Cell::Count}, std::max(Spawned, LoggedTasks.total())),
        figure({"Compiles", Cell::Count, "compiles"}, Sum.Compiles),
        figure({"Compile time", Cell::Duration, "compile_ns"},
               CompileTime.total()),
        figure({"Registrations", Cell::Count}, Sum.Registrations),
        figure({"Records", Cell::Count}, Sum.Records)};
    show(overview(0), Block("figures", "")
                          .listing("summary")
                          .set("figures", std::move(Figures)));
  }

  void showAttribution() {
    // A task that is only counted has no number, so its compiles look as if
    // they had no task. The stage totals tell the two apart.
    uint64_t InNoTask = std::min(CompileTime.Unattributed, CompileNsInNoTask);
    bool SomeOnlyCounted = Spawned > LoggedTasks.total();
    if (SomeOnlyCounted)
      CompileTime.InOtherTasks +=
          std::exchange(CompileTime.Unattributed, InNoTask) - InNoTask;

    Value::List Shares;
    auto Add = [&](const char *Name, Cell Kind, const Split &Of,
                   uint64_t OnlyCounted, bool CanBeUnattributed) {
      if (!Of.total() && !OnlyCounted)
        return;
      Value::List Parts{shareOf("in jobs", Of.InJobs, "run")};
      if (Of.InOtherTasks)
        Parts.push_back(shareOf("in no job", Of.InOtherTasks, "idle"));
      if (OnlyCounted)
        Parts.push_back(shareOf("only counted", OnlyCounted, "wait"));
      if (CanBeUnattributed || Of.Unattributed)
        Parts.push_back(shareOf("unattributed", Of.Unattributed, "error"));
      Shares.emplace_back(Value::Map{
          {"name", Name}, {"kind", nameOf(Kind)}, {"parts", std::move(Parts)}});
    };
    uint64_t LoggedRunNs = RunTime.InJobs + RunTime.InOtherTasks;
    Add("Compile time", Cell::Duration, CompileTime, 0, true);
    Add("Run time, idle workers included", Cell::Duration, RunTime,
        SomeOnlyCounted ? excess(StagesRunNs, LoggedRunNs) : 0, false);
    Add("Tasks", Cell::Count, LoggedTasks,
        SomeOnlyCounted ? Spawned - LoggedTasks.total() : 0, false);
    if (!Shares.empty())
      show(overview(3), Block("shares", "How much is attributed")
                            .set("shares", std::move(Shares)));

    uint64_t InNoJob = CompileTime.total() - CompileTime.InJobs;
    if (InNoJob > CompileTime.total() / 10)
      raise({Finding::Level::Note,
             displayDuration(int64_t(InNoJob)) +
                 " of compile time belongs to no job",
             addressOf("Compiles"),
             {"It ran outside any job, or reached its thread by a route that "
              "no rule names."}});
  }

  void present() override {
    showFigures();
    showAttribution();
  }

  Split CompileTime, RunTime, LoggedTasks;
  records::Census Sum;
  uint64_t Processes = 0, Spawned = 0, StagesRunNs = 0, CompileNsInNoTask = 0;
  uint64_t FirstNs = UINT64_MAX, LastNs = 0;
};

const Registered<PartEntry> Entry({"totals", makePart<TotalsPart>});

} // namespace
} // namespace tasktrail::report
