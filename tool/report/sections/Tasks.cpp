// Every task, for the list of all, for its job's page and for its own.
//
// Tasks are stored by job. To find one by its id, the page first asks the store
// "owners", in which a row starts each run of tasks that have the same job.

#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"

namespace tasktrail::report {
namespace {

class TasksPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "tasks"; }

  void start(ParserContext &Context) override {
    Context.on<records::Task>([this](const records::Task &Task) { add(Task); });
  }

private:
  void add(const records::Task &Task) {
    records::Id Job = jobOf(Task);
    if (Job != RunJob || Task.id() != RunEnd)
      Owners.add(Task.id(), idField(Task.id().Process, Job));
    RunJob = Job;
    RunEnd = {Task.id().Process, Task.id().Number + 1};
    Tasks.add(Job, taskField(Task), idField(Job.Process, Task.Parent),
              shortJobName(Task), Stored.share(Task.In), Stored.share(Task.At),
              Stored.originOf(*Task.Proc), Task.TimeNs, Task.QueueNs,
              Task.WallNs, Task.RunNs, Task.BlockedNs, Task.CompileNs,
              Task.CompileWaitNs, Task.Slices,
              Stored.share(stateOf(Task, false)), isCutShort(Task));
  }

  void present() override {
    if (!Tasks.size())
      return;
    Owners.write();
    std::vector<Heading> Headings{{"Task", Cell::Id, "task"},
                                  {"Stage", Cell::Text, "stage"},
                                  {"Job", Cell::Job, "job_name"},
                                  {"Queued", Cell::Duration, "queue_ns"},
                                  {"Wall", Cell::Duration, "wall_ns"},
                                  {"Run", Cell::Duration, "run_ns"},
                                  {"Compile", Cell::Duration, "compile_ns"},
                                  {"State", Cell::State, "state"},
                                  {"Spawned at", Cell::Code, "site"}};
    Block Table = writeTable(Tasks, Headings).listing("tasks");
    show({"Tasks", 14}, Block(Table).sortedBy("Run").findable());
    show(jobPage(45), Table.titled("Tasks").sortedBy("Run"));
    Headings.insert(Headings.end(),
                    {{"Compile wait", Cell::Duration, "compile_wait_ns"},
                     {"Blocked", Cell::Duration, "blocked_ns"},
                     {"Slices", Cell::Count, "slices"},
                     {"Started at", Cell::Duration, "start"},
                     {"Parent", Cell::Id, "parent"}});
    show(jobPage(1), record("task", Headings).listing("tasks"));
  }

  Store Tasks{Stored,
              "tasks",
              {"process job task parent job_name stage site origin start "
               "queue_ns wall_ns run_ns blocked_ns compile_ns compile_wait_ns "
               "slices state at_least",
               3, 0, SpillBudget}};
  Store Owners{Stored, "owners", {"process task job", 2}};
  /// The run that the last task was in, and the number that would continue it.
  records::Id RunJob, RunEnd;
};

const Registered<PartEntry> Entry({"tasks", makePart<TasksPart>});

} // namespace
} // namespace tasktrail::report
