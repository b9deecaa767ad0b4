// Tasks and jobs, with a field for each of the program's own counters.

#include "analysis/Work.h"
#include <set>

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
    if (Counters.size() == MaxCounterFields)
      return addOtherCounters();
    std::string Title(*Counters.emplace(Name).first);
    while (Title.empty() || this->hasColumn(Title) || Title == OtherCounters)
      Title.insert(0, "count_");
    auto Amount = [Name = std::string(Name)](const Row &Of) -> int64_t {
      for (const records::Counter &Each : Of.Counters)
        if (Each.Name == Name)
          return Each.Amount;
      return 0;
    };
    this->field(Title, Amount, Column::Unit::Count);
  }

protected:
  using Listing<Row>::Listing;

  void subscribe(ParserContext &Context) override {
    Context.on<records::CounterName>(
        [this](const records::CounterName &Given) { addCounter(Given.Name); });
    Context.on<Row>([this](const Row &Given) { this->add(Given); });
  }

  /// People see it only where it is true.
  void runningField() {
    this->field("running", &Row::Running, Audience::Scripts);
    this->field(
        "state", [](const Row &Of) { return Of.Running ? "running" : Value(); },
        Audience::People);
  }

private:
  static constexpr size_t MaxCounterFields = 256;
  static constexpr char OtherCounters[] = "other_counters";

  void addOtherCounters() {
    if (this->hasColumn(OtherCounters))
      return;
    this->field(OtherCounters, [this](const Row &Of) {
      Value::Map Rest;
      for (const records::Counter &Each : Of.Counters)
        if (!Counters.count(Each.Name))
          Rest.emplace_back(Each.Name, Each.Amount);
      return Rest;
    });
  }

  std::set<std::string, std::less<>> Counters;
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
    runningField();
    processFields();
    field("site", &Task::At, People);
  }

private:
  void usageField(const char *Title, uint64_t records::Usage::*Member,
                  Unit In = Count, Audience For = Scripts) {
    field(
        Title,
        [Member](const Task &Of) {
          return Of.Used ? *Of.Used.*Member : Value();
        },
        In, For);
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
    runningField();
    processFields();
  }
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listTasks(ListingOptions Options) {
  return std::make_unique<Tasks>(std::move(Options));
}

std::unique_ptr<ListingBase> tasktrail::listJobs(ListingOptions Options) {
  return std::make_unique<Jobs>(std::move(Options));
}
