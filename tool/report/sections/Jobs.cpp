// Every job, for the list, for the top of its own page, and for the first
// screen if it is among those that compiled most. Jobs are stored twice, so
// that one is found as quickly by its name as by its id.

#include "reader/torch/Records.h"
#include "report/sections/Highest.h"
#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"
#include <set>

namespace tasktrail::report {
namespace {

constexpr size_t MostOnOverview = 5;
/// Those that follow the name and the id.
const std::string OtherFields =
    " group process_name origin start wall_ns run_ns blocked_ns late_ns "
    "compile_ns compile_wait_ns compile_count recompile_ns tasks state site "
    "at_least";

class JobsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "job list"; }

  void start(ParserContext &Context) override {
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      if (Compile.Job && !Compile.Failure.empty() &&
          Compile.Proc->Format == torch::FormatName)
        WithFailure.insert(Compile.Job->Task);
    });
    Context.on<records::Job>([this](const records::Job &Job) { add(Job); });
  }

private:
  void add(const records::Job &Job) {
    const char *State = stateOf(Job, WithFailure.count(Job.Task));
    auto AddTo = [&](Store &Rows, const auto &...Key) {
      Rows.add(
          Key..., Job.Record::Job->Group, Stored.share(Job.Proc),
          Stored.originOf(*Job.Proc), Job.TimeNs, Job.WallNs, Job.RunNs,
          Job.BlockedNs, Job.LateNs ? std::optional(Job.LateNs) : std::nullopt,
          Job.CompileNs, Job.CompileWaitNs, Job.CompileCount, Job.RecompileNs,
          Job.Tasks, State, Stored.share(Job.At), isCutShort(Job));
    };
    AddTo(ByName, Job.name(), Job.Task);
    AddTo(ById, Job.Task, Job.name());
    for (const records::Counter &Each : Job.Counters)
      Counters.add(Job.Task, Each.Name, Each.Amount);

    AnyBlocked |= Job.BlockedNs != 0;
    AnyRecompiled |= Job.RecompileNs != 0;
    AnyCompiled |= Job.CompileNs != 0;
    AnyWaited |= Job.CompileWaitNs != 0;
    if (Job.CompileNs && Compilers.admits(Job.CompileNs))
      Compilers.add(
          Job.CompileNs,
          {jobLink(Job.Record::Job), link(Job.Task.str(), addressOf(Job.Task)),
           Job.CompileNs, Job.RecompileNs, Job.CompileWaitNs, Job.RunNs,
           bars(Job.RunNs, Job.CompileNs, Job.CompileWaitNs, Job.BlockedNs)});
  }

  void showTopCompilers() {
    TableBuilder Table({{"Job"},
                        {"Id"},
                        {"Compile", Cell::Duration, "compile_ns"},
                        {"Of it recompiling", Cell::Duration, "recompile_ns"},
                        {"Compile wait", Cell::Duration, "compile_wait_ns"},
                        {"Run", Cell::Duration, "run_ns"},
                        {"", Cell::Bars}});
    for (Value::List &Cells : Compilers.take())
      Table.add(std::move(Cells));
    if (Table.size())
      show(overview(2), Table.take("Jobs that compiled most").listing("jobs"));
  }

  void showJobs() {
    // Each column of a job's page, and whether the list has it too.
    const std::pair<Heading, bool> Columns[] = {
        {{"Id", Cell::Id, "job"}, true},
        {{"Group", Cell::Text, "group", addressOf("Jobs", "group=")}, true},
        {{"Process", Cell::Text, "process_name"}, true},
        {{"Wall", Cell::Duration, "wall_ns"}, true},
        {{"Run", Cell::Duration, "run_ns"}, true},
        {{"Blocked", Cell::Duration, "blocked_ns"}, AnyBlocked},
        {{"Late", Cell::Duration, "late_ns"}, false},
        {{"Compile", Cell::Duration, "compile_ns"}, AnyCompiled},
        {{"Compile wait", Cell::Duration, "compile_wait_ns"}, AnyWaited},
        {{"", Cell::Bars, "run_ns"}, true},
        {{"Compiles", Cell::Count, "compile_count"}, AnyRecompiled},
        {{"Recompiling", Cell::Duration, "recompile_ns"}, AnyRecompiled},
        {{"Tasks", Cell::Count, "tasks"}, true},
        {{"State", Cell::State, "state"}, true},
        {{"Started at", Cell::Duration, "start"}, false},
        {{"Site", Cell::Code, "site"}, false},
        {{"Begun in", Cell::Id, "parent"}, false}};
    std::vector<Heading> All, Listed{{"Job", Cell::Job, "name"}};
    for (const auto &[Each, IsListed] : Columns) {
      All.push_back(Each);
      if (IsListed)
        Listed.push_back(Each);
    }
    show({"Jobs", 10}, writeTable(ByName, Listed)
                           .sortedBy(AnyCompiled ? "Compile" : "Wall")
                           .listing("jobs")
                           .findable());
    show(jobPage(2), record("job", All).listing("jobs"));
    ById.write();
    show(jobPage(65), writeTable(Counters, {{"Counter", Cell::Text, "name"},
                                            {"Amount", Cell::Count, "amount"}})
                          .titled("Counters"));
  }

  void present() override {
    showTopCompilers();
    if (ByName.size())
      showJobs();
  }

  Store ByName{
      Stored, "jobs", {"name process job" + OtherFields, 1, 0, SpillBudget}};
  Store ById{Stored,
             "jobs by id",
             {"process job name" + OtherFields, 2, 0, SpillBudget}};
  Store Counters{Stored, "counters", {"process job name amount", 2}};
  Highest<Value::List> Compilers{MostOnOverview};
  /// In PyTorch's logs a job is a compile, and so fails with it.
  std::set<records::Id> WithFailure;
  bool AnyCompiled = false, AnyRecompiled = false, AnyBlocked = false,
       AnyWaited = false;
};

const Registered<PartEntry> Entry({"job list", makePart<JobsPart>});

} // namespace
} // namespace tasktrail::report
