// Tasks and jobs, with a field for each of the program's own counters.

#include "analysis/Work.h"
#include "reader/TaskPreview.h"
#include "llvm/ADT/StringMap.h"

using namespace tasktrail;
using records::Job;
using records::Task;

namespace {

template <class Row> class WorkListing : public Listing<Row> {
public:
  bool hasCounters() const override { return true; }

  void addCounter(std::string_view Name) override {
    if (this->begun() || Counters.count(Name))
      return;
    if (Counters.size() >= MaxCounterFields && Name != this->Options.Sort)
      return addOtherCounters();
    size_t Index = Counters.size();
    Counters[Name] = Index;
    Amounts.push_back(0);
    std::string Title(Name);
    while (Title.empty() || this->hasColumn(Title) || Title == OtherCounters)
      Title.insert(0, "count_");
    this->field(
        Title, [this, Index](const Row &) { return Amounts[Index]; },
        Column::Unit::Count);
  }

protected:
  using Listing<Row>::Listing;

  void subscribe(ParserContext &Context) override {
    // The program may start a counter after the first row has been printed.
    if (this->Options.Follows)
      addOtherCounters();
    Context.on<records::CounterName>(
        [this](const records::CounterName &Given) { addCounter(Given.Name); });
    Context.on<Row>([this](const Row &Given) {
      if (!Amounts.empty())
        fillAmounts(Given);
      this->add(Given);
    });
    if constexpr (std::is_same_v<Row, Task>)
      if (this->Options.Top)
        Context.on<TaskPreview>([this](const TaskPreview &Given) {
          if (!Amounts.empty())
            fillAmounts(Given.Task);
          Given.Declined = this->dropsRow(&Given.Task);
        });
  }

  /// Text shows it as a `state` column, which is left out if every row is done.
  void stateFields() {
    this->field("running", &Row::Running, Audience::Scripts);
    this->field(
        "state", [](const Row &Of) { return stateName(Of.State); },
        Audience::Scripts);
    this->field("state", stateForPeople, Audience::People);
  }

  /// Text shows the time only for a row that has some.
  void blockedField() {
    constexpr auto Time = Column::Unit::Nanoseconds;
    this->field("blocked_ns", &Row::BlockedNs, Time, Audience::Scripts);
    this->field(
        "blocked_ns",
        [](const Row &Of) { return Of.BlockedNs ? Of.BlockedNs : Value(); },
        Time, Audience::People);
  }

  /// Text leaves the column out if no row has failed.
  void failedField() {
    this->field("failed", &Row::Failed, Audience::Scripts);
    this->field(
        "failed", [](const Row &Of) { return Of.Failed ? "failed" : Value(); },
        Audience::People);
  }

private:
  static Value stateForPeople(const Row &Of) {
    using records::WorkState;
    if (Of.State == WorkState::Done)
      return {};
    return stateName(Of.State) +
           std::string(isCutShort(Of) ? ", at least this long" : "");
  }

  static constexpr size_t MaxCounterFields = 256;
  static constexpr char OtherCounters[] = "other_counters";

  LLVM_ATTRIBUTE_NOINLINE void fillAmounts(const Row &Of) {
    std::fill(Amounts.begin(), Amounts.end(), 0);
    for (const records::Counter &Each : Of.Counters)
      if (auto Found = Counters.find(Each.Name); Found != Counters.end())
        Amounts[Found->second] = Each.Amount;
  }

  void addOtherCounters() {
    if (std::exchange(HasOthers, true))
      return;
    this->field(OtherCounters, [this](const Row &Of) {
      Value::Map Rest;
      for (const records::Counter &Each : Of.Counters)
        if (!Counters.count(Each.Name))
          Rest.emplace_back(Each.Name, Each.Amount);
      return Rest.empty() && this->Options.ForPeople ? Value() : Value(Rest);
    });
  }

  /// The counters that have fields, and where each is in Amounts.
  llvm::StringMap<size_t> Counters;
  /// Of the row that is being added.
  std::vector<int64_t> Amounts;
  bool HasOthers = false;
};

constexpr auto Time = Column::Unit::Nanoseconds, Count = Column::Unit::Count;
constexpr auto Scripts = Audience::Scripts, People = Audience::People;

class Tasks final : public WorkListing<Task> {
public:
  explicit Tasks(ListingOptions Options)
      : WorkListing("tasks", std::move(Options)) {
    field("id", &Task::id);
    field("parent", &Task::Parent);
    field("job", &Task::Job);
    field("stage", &Task::In);
    field("site", &Task::At, Scripts);
    field("slices", &Task::Slices, Count);
    field("threads", &Task::Threads, Count, Scripts);
    field("queue_ns", &Task::QueueNs, Time);
    field("run_ns", &Task::RunNs, Time);
    field("wall_ns", &Task::WallNs, Time);
    usageField("cpu_ns", &records::Usage::CpuNs, Time, Audience::All);
    field("compile_ns", &Task::CompileNs, Time);
    field("compile_count", &Task::CompileCount, Count, Scripts);
    field("recompile_ns", &Task::RecompileNs, Time, Scripts);
    field("compile_wait_ns", &Task::CompileWaitNs, Time, Scripts);
    field("profiled", &Task::Profiled, Scripts);
    usageField("voluntary_switches", &records::Usage::VoluntarySwitches);
    usageField("involuntary_switches", &records::Usage::InvoluntarySwitches);
    usageField("minor_faults", &records::Usage::MinorFaults);
    usageField("major_faults", &records::Usage::MajorFaults);
    field("start_ns", &Task::TimeNs, Time, Scripts);
    blockedField();
    stateFields();
    processFields();
    failedField();
    field("worker", &Task::Worker, Scripts);
    field("site", &Task::At, People);
  }

private:
  void usageField(const char *Title, uint64_t records::Usage::*Member,
                  Unit In = Count, Audience For = Scripts) {
    field(Title, [Member](const Task &Of) { return Of.used(Member); }, In, For);
  }
};

class Jobs final : public WorkListing<Job> {
public:
  explicit Jobs(ListingOptions Options)
      : WorkListing("jobs", std::move(Options)) {
    auto Share = [](const Job &Of) {
      return Of.RunNs ? double(Of.CompileNs) / double(Of.RunNs) : 0.0;
    };
    field("id", &Job::Task, Scripts);
    field("name", &Job::name, Scripts);
    field("job", &Job::name, People);
    field("tasks", &Job::Tasks, Scripts);
    field("wall_ns", &Job::WallNs, Time);
    field("run_ns", &Job::RunNs, Time);
    field("compile_ns", &Job::CompileNs, Time);
    field("compile_count", &Job::CompileCount, Count, Scripts);
    field("recompile_ns", &Job::RecompileNs, Time, Scripts);
    field("compile_wait_ns", &Job::CompileWaitNs, Time);
    field("tasks", &Job::Tasks, Count, People);
    field("compile_share", Share, Unit::Share);
    field("site", &Job::At, Scripts);
    field("id", &Job::Task, People);
    field("start_ns", &Job::TimeNs, Time, Scripts);
    blockedField();
    stateFields();
    processFields();
    failedField();
    field("late_ns", &Job::LateNs, Time, Scripts);
    field(
        "group", [](const Job &Of) { return Of.Record::Job->Group; }, Scripts);
    field("trace_id", &Job::traceId, Scripts);
    // Text says so in the state.
    if (!this->Options.ForPeople)
      lowerBounds({"wall_ns", "run_ns", "blocked_ns"}, isCutShort<Job>);
    lowerBounds(
        {"run_ns", "blocked_ns", "tasks", "compile_ns", "compile_count"},
        [](const Job &Of) { return Of.TimeNs < Of.Proc->OverwrittenNs; });
  }
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listTasks(ListingOptions Options) {
  return std::make_unique<Tasks>(std::move(Options));
}

std::unique_ptr<ListingBase> tasktrail::listJobs(ListingOptions Options) {
  return std::make_unique<Jobs>(std::move(Options));
}
