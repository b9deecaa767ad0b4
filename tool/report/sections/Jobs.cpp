// The report's jobs, each opening to its task tree and artifacts, and the ones
// that compiled most for the first screen.

#include "analysis/Display.h"
#include "report/sections/Attachments.h"
#include "report/sections/Highest.h"
#include "report/sections/Part.h"
#include "report/sections/TaskTrees.h"
#include "llvm/ADT/STLExtras.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostJobs = 2000, MostOnOverview = 5;

struct JobRow : records::Job {
  bool Failed = false;
  /// Built when its process ends.
  Value::List Blocks = {};
};

/// At `count`, a job's compiles may exceed the run time of its own call.
Value barsOf(const JobRow &Job) {
  return bars(std::max(Job.RunNs, Job.CompileNs + Job.CompileWaitNs),
              Job.CompileNs, Job.CompileWaitNs);
}

class JobsPart final : public Part {
public:
  std::string name() const override { return "jobs"; }

  void start(ParserContext &Context) override {
    Files.start(Context, name());
    Context.on<records::Task>(
        [this](const records::Task &Task) { Trees.add(Task); });
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      if (Compile.Job && !Compile.Failure.empty())
        Failures[Compile.Job] = excerpt(Compile.Failure, 4000);
    });
    Context.on<records::Job>([this](const records::Job &Job) {
      ++Total;
      Rows.push_back({Job, Failures.contains(Job.Record::Job)});
      if (Rows.size() == 4 * MostJobs)
        prune();
    });
    Context.on<records::Census>([this](const records::Census &End) {
      ++Processes;
      prune();
      for (JobRow &Row : Rows)
        if (Row.Proc == End.Proc)
          describe(Row);
      Trees = {};
    });
  }

private:
  /// Keeps the jobs that lead in any one respect, so that the top of the table
  /// is true however it is sorted.
  void prune() {
    if (Rows.size() <= MostJobs)
      return;
    auto ScoresOf = [&](const JobRow &Row) {
      uint64_t Notable =
          2 * (Row.Failed || Row.Running) + Files.has(Row.Record::Job);
      return std::array{
          Row.WallNs,        Row.RunNs,        Row.CompileNs, Row.RecompileNs,
          Row.CompileWaitNs, Row.CompileCount, Row.Tasks,     Notable};
    };
    std::vector<bool> Keep(Rows.size());
    size_t Respects = ScoresOf(Rows.front()).size();
    for (size_t Respect = 0; Respect != Respects; ++Respect) {
      Highest<size_t> Leaders(MostJobs / Respects);
      for (auto [Index, Row] : llvm::enumerate(Rows))
        if (uint64_t Score = ScoresOf(Row)[Respect]; Leaders.admits(Score))
          Leaders.add(Score, Index);
      for (size_t Index : Leaders.take())
        Keep[Index] = true;
    }
    std::vector<JobRow> Kept;
    for (auto [Index, Row] : llvm::enumerate(Rows))
      if (Keep[Index])
        Kept.push_back(std::move(Row));
    Rows = std::move(Kept);
  }

  void describe(JobRow &Row) {
    const records::JobRef *Job = Row.Record::Job;
    Row.Blocks = Trees.blocksOf(*Job);
    if (Row.Failed)
      Row.Blocks.push_back(
          Block("text", "Failure").set("text", Failures[Job]).take());
    Value::List Counters;
    for (const records::Counter &Each : Row.Counters)
      Counters.push_back(figure(Each.Name, Cell::Count, Each.Amount));
    if (!Counters.empty())
      Row.Blocks.push_back(
          Block("figures", "Counters").set("figures", Counters).take());
    if (Files.has(Job))
      Row.Blocks.push_back(Files.takeBlockOf(Job));
  }

  void showTopCompilers() {
    Highest<const JobRow *> Top(MostOnOverview);
    for (const JobRow &Row : Rows)
      if (Row.CompileNs && Top.admits(Row.CompileNs))
        Top.add(Row.CompileNs, &Row);
    TableBuilder Table({{"Job"},
                        {"Compile", Cell::Duration},
                        {"Of it recompiling", Cell::Duration},
                        {"Compile wait", Cell::Duration},
                        {"Run", Cell::Duration},
                        {"", Cell::Bars}});
    for (const JobRow *Row : Top.take()) {
      std::string Name = excerpt(Row->Record::Job->Name, 80);
      if (Processes > 1)
        Name += " (" + processName(*Row->Proc) + ")";
      Table.add({link(Name, addressOf("Jobs", Row->Task.str())), Row->CompileNs,
                 Row->RecompileNs, Row->CompileWaitNs, Row->RunNs,
                 barsOf(*Row)});
    }
    if (Table.size())
      show(overview(2), Table.take("Jobs that compiled most"));
  }

  void showJobs() {
    bool HasStates = llvm::any_of(
        Rows, [](const JobRow &Row) { return Row.Failed || Row.Running; });
    std::vector<TableBuilder::Heading> Headings{
        {"Job"},
        {"Wall", Cell::Duration},
        {"Run", Cell::Duration},
        {"Compile", Cell::Duration},
        {"Compile wait", Cell::Duration},
        {"", Cell::Bars},
        {"Compiles", Cell::Count},
        {"Recompiling", Cell::Duration},
        {"Tasks", Cell::Count}};
    if (Processes > 1)
      Headings.push_back({"Process"});
    if (HasStates)
      Headings.push_back({"State", Cell::State});
    TableBuilder Table(Headings);
    bool AnyCompiled = false;
    for (JobRow &Row : Rows) {
      AnyCompiled |= Row.CompileNs != 0;
      Value::List Cells{excerpt(Row.Record::Job->Name),
                        Row.WallNs,
                        Row.RunNs,
                        Row.CompileNs,
                        Row.CompileWaitNs,
                        barsOf(Row),
                        Row.CompileCount,
                        Row.RecompileNs,
                        Row.Tasks};
      if (Processes > 1)
        Cells.emplace_back(processName(*Row.Proc));
      if (HasStates)
        Cells.emplace_back(Row.Failed    ? "failed"
                           : Row.Running ? "unfinished"
                                         : "ok");
      Table.add(std::move(Cells), std::move(Row.Blocks), Row.Task.str());
    }
    constexpr unsigned RunColumn = 2, CompileColumn = 3;
    show({"Jobs", 10},
         Table.take("")
             .set("sort", AnyCompiled ? CompileColumn : RunColumn)
             .showing(Rows.size(), Total, "jobs",
                      "those that lead in some column; `tasktrail jobs` lists "
                      "them all"));
  }

  void present() override {
    showTopCompilers();
    if (Total)
      showJobs();
    if (!Files.empty())
      show({"Artifacts", 80}, Files.takeList());
  }

  std::vector<JobRow> Rows;
  uint64_t Total = 0, Processes = 0;
  TaskTrees Trees;
  Attachments Files;
  llvm::DenseMap<const records::JobRef *, std::string> Failures;
};

const Registered<PartEntry> Entry({"jobs", makePart<JobsPart>});

} // namespace
} // namespace tasktrail::report
