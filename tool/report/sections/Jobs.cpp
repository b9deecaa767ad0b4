// Every job, for the list, for the top of its own page, and for the first
// screen if it is among those that compiled most. Jobs are stored twice, so
// that one is found as quickly by its name as by its id.

#include "report/sections/Highest.h"
#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"
#include <set>

namespace tasktrail::report {
namespace {

constexpr size_t MostOnOverview = 5;
/// Those that follow the name and the id.
const std::string OtherFields =
    " process_name origin start wall run compile wait compiles recompile tasks "
    "state site";

class JobsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "job list"; }

  void start(ParserContext &Context) override {
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      if (Compile.Job && !Compile.Failure.empty())
        WithFailure.insert(Compile.Job->Task);
    });
    Context.on<records::Job>([this](const records::Job &Job) { add(Job); });
  }

private:
  void add(const records::Job &Job) {
    const char *State = WithFailure.count(Job.Task) ? "failed"
                        : Job.Running               ? "unfinished"
                                                    : "ok";
    auto AddTo = [&](Store &Rows, const auto &...Key) {
      Rows.add(Key..., Stored.share(Job.Proc), Stored.originOf(*Job.Proc),
               Job.TimeNs, Job.WallNs, Job.RunNs, Job.CompileNs,
               Job.CompileWaitNs, Job.CompileCount, Job.RecompileNs, Job.Tasks,
               Stored.share(State), Stored.share(Job.At));
    };
    AddTo(ByName, Job.name(), Job.Task);
    AddTo(ById, Job.Task, Job.name());
    for (const records::Counter &Each : Job.Counters)
      Counters.add(Job.Task, Each.Name, Each.Amount);

    AnyCompiled |= Job.CompileNs != 0;
    if (Job.CompileNs && Compilers.admits(Job.CompileNs))
      Compilers.add(Job.CompileNs,
                    {jobLink(Job.Record::Job),
                     link(Job.Task.str(), addressOf(Job.Task)), Job.CompileNs,
                     Job.RecompileNs, Job.CompileWaitNs, Job.RunNs,
                     bars(Job.RunNs, Job.CompileNs, Job.CompileWaitNs)});
  }

  void showTopCompilers() {
    TableBuilder Table({{"Job"},
                        {"Id"},
                        {"Compile", Cell::Duration},
                        {"Of it recompiling", Cell::Duration},
                        {"Compile wait", Cell::Duration},
                        {"Run", Cell::Duration},
                        {"", Cell::Bars}});
    for (Value::List &Cells : Compilers.take())
      Table.add(std::move(Cells));
    if (Table.size())
      show(overview(2), Table.take("Jobs that compiled most"));
  }

  void showJobs() {
    std::vector<Heading> Listed{{"Job", Cell::Job, "name"},
                                {"Id", Cell::Id, "job"},
                                {"Process", Cell::Text, "process_name"},
                                {"Wall", Cell::Duration, "wall"},
                                {"Run", Cell::Duration, "run"},
                                {"Compile", Cell::Duration, "compile"},
                                {"Compile wait", Cell::Duration, "wait"},
                                {"", Cell::Bars, "run"},
                                {"Tasks", Cell::Count, "tasks"},
                                {"State", Cell::State, "state"}};
    show({"Jobs", 10}, writeTable(ByName, Listed)
                           .sortedBy(AnyCompiled ? "Compile" : "Run")
                           .findable());
    std::vector<Heading> All(Listed.begin() + 1, Listed.end());
    All.insert(All.end(), {{"Compiles", Cell::Count, "compiles"},
                           {"Recompiling", Cell::Duration, "recompile"},
                           {"Started at", Cell::Duration, "start"},
                           {"Site", Cell::Code, "site"},
                           {"Begun in", Cell::Id, "parent"}});
    show(jobPage(2),
         Block("record", "").set("of", "job").set("columns", describe(All)));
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
  /// Only PyTorch's logs say that a compile failed.
  std::set<records::Id> WithFailure;
  bool AnyCompiled = false;
};

const Registered<PartEntry> Entry({"job list", makePart<JobsPart>});

} // namespace
} // namespace tasktrail::report
