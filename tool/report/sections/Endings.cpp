// How the log ends: processes that did not exit, the jobs that are unfinished,
// each with its async stack, and the tasks that were on a thread in a crash.

#include "analysis/Display.h"
#include "report/sections/Highest.h"
#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"
#include "support/Signal.h"
#include "llvm/ADT/StringExtras.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostLines = 3;
constexpr char Section[] = "Unfinished";

/// As in "wait std::future::get at main.cpp:12 in run".
std::string describeStep(const records::UnfinishedJob::Step &Step) {
  return std::string(Step.What) + (Step.Name.empty() ? "" : " ") +
         std::string(Step.Name) + " at " + displaySite(*Step.At);
}

std::string describeEnd(const records::Process &Proc) {
  if (Proc.Live)
    return "is still running";
  if (!Proc.DeathSignal)
    return "crashed or was killed, at an unknown time";
  if (!*Proc.DeathSignal)
    return "ended without its exit handlers";
  return "was killed by " + displaySignal(*Proc.DeathSignal);
}

std::string lasting(const records::Process &Proc, uint64_t Ns) {
  return (Proc.isEndKnown() ? "" : "at least ") + displayDuration(int64_t(Ns));
}

class EndingsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "endings"; }

  void start(ParserContext &Context) override {
    Context.on<records::Process>([this](const records::Process &Proc) {
      if (!Proc.Ended && !Unended++)
        FirstUnended = processName(Proc) + " " + describeEnd(Proc);
    });
    Context.on<records::RunningTask>(
        [this](const records::RunningTask &Task) { addTask(Task); });
    Context.on<records::UnfinishedJob>(
        [this](const records::UnfinishedJob &Job) { addJob(Job); });
  }

private:
  void addTask(const records::RunningTask &Task) {
    // A process may well exit while workers, which have no job, still wait.
    if (Task.Proc->Ended && !Task.Job)
      return;
    Tasks.add(jobOf(Task), taskField(Task), shortJobName(Task),
              Stored.share(Task.In), Stored.share(Task.At), Task.RunningOn,
              Task.RunningForNs, !Task.Proc->isEndKnown());
    // Those of jobs come first, as the others are mostly idle workers.
    uint64_t Score = (Task.Job ? uint64_t(1) << 63 : 0) | Task.RunningForNs;
    if (!Task.Proc->Ended && LongestTasks.admits(Score))
      LongestTasks.add(
          Score,
          link("Task " + Task.Task.str() +
                   (Task.Job ? " of job " + excerpt(Task.Job->Name, 80) : "") +
                   ", from " + siteAndObject(Task.At) +
                   ", had been running for " +
                   lasting(*Task.Proc, Task.RunningForNs),
               addressOf(Task.Task)));
  }

  void addJob(const records::UnfinishedJob &Job) {
    std::vector<std::string> Steps;
    for (const records::UnfinishedJob::Step &Each : Job.Steps)
      Steps.push_back(describeStep(Each));
    // With no job, it stands for a compile that is in progress outside any.
    LoneCompiles += !Job.Job;
    Jobs.add(jobOf(Job), Job.Job ? Value(Job.Job->Name) : Value(),
             Job.Job ? Value(Job.Job->Group) : Value(), stateName(Job.State),
             Job.AgeNs, !Job.Proc->isEndKnown(), llvm::join(Steps, "\n"));
    if (OldestJobs.admits(Job.AgeNs))
      OldestJobs.add(
          Job.AgeNs,
          link((Job.Job ? excerpt(Job.Job->Name, 80) : "A compile in no job") +
                   " is " + stateName(Job.State) + " after " +
                   lasting(*Job.Proc, Job.AgeNs) +
                   (Steps.empty() ? "" : ": " + Steps.front()),
               Job.Job ? addressOf(Job.Job->Task) : addressOf(Section)));
  }

  void raiseWith(Finding Found, Highest<Value> &Lines, uint64_t Total) {
    Found.Lines = Lines.take();
    if (Total > Found.Lines.size() && !Found.Lines.empty())
      Found.Lines.emplace_back(
          link("and " + counted(Total - Found.Lines.size(), "other"),
               addressOf(Section)));
    raise(std::move(Found));
  }

  void showJobs() {
    std::vector<std::string> Counts;
    if (Jobs.size() != LoneCompiles)
      Counts.push_back(counted(Jobs.size() - LoneCompiles, "unfinished job"));
    if (LoneCompiles)
      Counts.push_back(counted(LoneCompiles, "unfinished compile") +
                       " in no job");
    raiseWith({Finding::Level::Warning, llvm::join(Counts, ", and "),
               addressOf(Section)},
              OldestJobs, Jobs.size());
    Block Table =
        writeTable(Jobs,
                   {{"Job", Cell::Job, "name"},
                    {"Id", Cell::Id, "job"},
                    {"Group", Cell::Text, "group"},
                    {"State", Cell::State, "state"},
                    {"Age", Cell::Duration, "age_ns"},
                    {"Async stack, innermost first", Cell::Lines, "stack"}})
            .listing("stuck");
    show({Section, 12}, Block(Table).sortedBy("Age"));
    show(jobPage(5), Table.titled("Where it stopped"));
  }

  void present() override {
    if (Unended)
      raiseWith({Finding::Level::Incomplete,
                 counted(Unended, "process") + " did not exit normally: " +
                     FirstUnended + (Unended > 1 ? ", …" : "")},
                LongestTasks, Tasks.size());
    if (Jobs.size())
      showJobs();
    if (Tasks.size())
      show({Section, 13},
           writeTable(Tasks, {{"Task", Cell::Id, "task"},
                              {"Job", Cell::Job, "job_name"},
                              {"Stage", Cell::Text, "stage"},
                              {"Thread", Cell::Number, "thread"},
                              {"Running for", Cell::Duration, "age_ns"},
                              {"Spawned at", Cell::Code, "site"}})
               .titled("Tasks that were on a thread")
               .sortedBy("Running for"));
  }

  uint64_t Unended = 0, LoneCompiles = 0;
  std::string FirstUnended;
  Highest<Value> LongestTasks{MostLines}, OldestJobs{MostLines};
  Store Jobs{Stored,
             "unfinished",
             {"process job name group state age_ns at_least stack", 2}};
  Store Tasks{
      Stored,
      "running",
      {"process job task job_name stage site thread age_ns at_least", 2}};
};

const Registered<PartEntry> Entry({"endings", makePart<EndingsPart>});

} // namespace
} // namespace tasktrail::report
