// Asks only for totals, so that the reader need not assemble the tasks.

#include "analysis/Summary.h"
#include "analysis/Analysis.h"
#include "analysis/Caveats.h"
#include "analysis/Display.h"
#include "analysis/Stuck.h"
#include "support/Signal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <map>

using namespace tasktrail;
using namespace tasktrail::records;
using Unit = Column::Unit;

namespace {

class Summary final : public Analysis {
public:
  Summary(bool ForPeople, std::string Selected)
      : ForPeople(ForPeople), Selected(std::move(Selected)) {}
  std::string name() const override { return "summary"; }

  void start(ParserContext &Context) override {
    Context.on<Census>([this](const Census &Given) { addProcess(Given); });
    Context.on<Duplicate>([this](const Duplicate &) { ++Duplicates; });
    Context.on<StageTotals>([this](const StageTotals &Given) {
      Spawned += Given.Spawned;
      RunNs += Given.RunNs;
      CompileNs += Given.CompileNs;
      UnattributedNs += Given.In ? 0 : Given.CompileNs;
    });
    Context.on<Problem>([this](const Problem &Given) {
      auto &[Count, Detail] = Problems[std::string(Given.Name)];
      if (!Count)
        Detail = Given.Detail;
      Count += Given.Count;
    });
    Context.on<Caveat>([this](const Caveat &Given) { Said.add(Given); });
    Context.on<RunningTask>([this](const RunningTask &Given) {
      Running.Rows.push_back({Given.Task, Given.Job, Given.In,
                              Given.RunningForNs, Given.Proc->Pid, Given.At});
      if (!Given.Proc->Live)
        CutShort.emplace_back(!Given.Job, Given.RunningForNs,
                              Running.Rows.size() - 1);
    });
    Context.on<UnfinishedJob>(
        [this](const UnfinishedJob &Given) { Unfinished.add(Given); });
  }

  std::vector<Output> finish() override {
    Table Figures = figures();
    return ForPeople ? forPeople(Figures) : forScripts(std::move(Figures));
  }

private:
  void addProcess(const Census &Given) {
    ++Processes;
    EndsKnown &= Given.Proc->isEndKnown();
    if (Given.Proc->DeathSignal.value_or(0))
      Killed = Given.Proc;
    Sum.Records += Given.Records;
    Sum.Registrations += Given.Registrations;
    Sum.Tasks += Given.Tasks;
    Sum.Jobs += Given.Jobs;
    Sum.Compiles += Given.Compiles;
    Sum.Samples += Given.Samples;
    WallNs = std::max(WallNs, Given.EndNs - Given.StartNs);
    OverwrittenNs = std::max(OverwrittenNs, Given.Proc->OverwrittenNs);
  }

  /// Of the tasks that were running as a process died, the likeliest causes:
  /// those of jobs, and then those that began last, which idle workers did not.
  Section cutShort() const {
    constexpr size_t Most = 4;
    auto Chosen = CutShort;
    llvm::sort(Chosen);
    Chosen.resize(std::min(Chosen.size(), Most));
    llvm::sort(Chosen, [](const auto &A, const auto &B) {
      return std::get<2>(A) < std::get<2>(B);
    });
    Table Shown{Running.Name, Running.Columns};
    for (const auto &Each : Chosen)
      Shown.Rows.push_back(Running.Rows[std::get<2>(Each)]);
    std::string Some = CutShort.size() <= Most
                           ? "Tasks"
                           : std::to_string(Most) + " of the " +
                                 displayCount(int64_t(CutShort.size())) +
                                 " tasks";
    return {"", Some + " that were running when the log ended:", {Shown}};
  }

  Table figures() const {
    Table Figures{"summary", {}, {{}}};
    auto Add = [&](const char *Name, uint64_t Figure, Unit In = Unit::Count) {
      Figures.Columns.push_back({Name, In});
      Figures.Rows[0].emplace_back(Figure);
    };
    Add("processes", Processes);
    Add("registrations", Sum.Registrations);
    Add("duplicates", Duplicates);
    Add("jobs", Sum.Jobs);
    Add("tasks", Sum.Tasks);
    Add("spawned", std::max(Spawned, Sum.Tasks));
    Add("compiles", Sum.Compiles);
    Add("samples", Sum.Samples);
    Add("records", Sum.Records);
    Add("wall_ns", WallNs, Unit::Nanoseconds);
    Add("run_ns", RunNs, Unit::Nanoseconds);
    Add("compile_ns", CompileNs, Unit::Nanoseconds);
    Add("unattributed_compile_ns", UnattributedNs, Unit::Nanoseconds);
    if (OverwrittenNs || !ForPeople)
      Add("overwritten_ns", OverwrittenNs, Unit::Nanoseconds);
    return Figures;
  }

  std::vector<Output> forScripts(Table Figures) const {
    Value::Map Counts;
    for (const auto &[Name, Seen] : Problems)
      Counts.emplace_back(Name, Seen.first);
    Value::List Tasks;
    for (const std::vector<Value> &Row : Running.Rows) {
      Value::Map Fields;
      for (size_t Index = 0; Index != Row.size(); ++Index)
        Fields.emplace_back(Running.Columns[Index].Name, Row[Index]);
      Tasks.emplace_back(std::move(Fields));
    }
    Figures.Columns.insert(
        Figures.Columns.end(),
        {{"problems"}, {"running"}, {"selection"}, {"unfinished"}, {"signal"}});
    Figures.Rows[0].insert(Figures.Rows[0].end(),
                           {Counts, Tasks, unlessEmpty(Selected),
                            Unfinished.forScripts(),
                            Killed ? Killed->DeathSignal : std::nullopt});
    Value::Map Details;
    for (const Caveats::Entry &Each : Said.all())
      Details.emplace_back(Each.Name, Each.Detail);
    Figures.Columns.push_back({"caveats"});
    Figures.Rows[0].emplace_back(std::move(Details));
    return {std::move(Figures)};
  }

  std::vector<Output> forPeople(const Table &Figures) const {
    Table Lines{"summary", {{""}, {"", Unit::Count}}};
    if (!Selected.empty())
      Lines.Rows.push_back({"selection", Selected});
    for (size_t Index = 0; Index != Figures.Columns.size(); ++Index) {
      const Column &Each = Figures.Columns[Index];
      const char *Bound =
          Each.Name == "wall_ns" && !EndsKnown ? "at least " : "";
      Lines.Rows.push_back({llvm::StringRef(displayHeading(Each)).lower(),
                            Bound + display(Figures.Rows[0][Index], Each.In)});
    }
    if (Killed)
      Lines.Rows.push_back({"killed by", displaySignal(*Killed->DeathSignal)});
    Table Found{"problems", {{"problem"}, {"count", Unit::Count}, {"detail"}}};
    for (const auto &[Name, Seen] : Problems)
      Found.Rows.push_back({Name, Seen.first, Seen.second});
    if (Problems.empty())
      Lines.Rows.push_back({"problems", "none"});

    std::vector<Output> Tables;
    if (Unfinished.count())
      Tables.emplace_back(Unfinished.forPeople());
    Tables.emplace_back(std::move(Lines));
    if (!Found.Rows.empty())
      Tables.emplace_back(std::move(Found));
    Table Warnings{"caveats", {{"caveat"}, {"detail"}}};
    for (const Caveats::Entry &Each : Said.all())
      Warnings.Rows.push_back({Each.Name, Each.Detail});
    if (!Warnings.Rows.empty())
      Tables.emplace_back(std::move(Warnings));
    if (!CutShort.empty())
      Tables.emplace_back(cutShort());
    return Tables;
  }

  bool ForPeople;
  std::string Selected;
  Census Sum;
  Caveats Said;
  OldestUnfinished Unfinished;
  bool EndsKnown = true;
  const Process *Killed = nullptr;
  /// Whether it has no job, how long it ran, and its row of Running.
  std::vector<std::tuple<bool, uint64_t, size_t>> CutShort;
  uint64_t Processes = 0, Duplicates = 0, Spawned = 0;
  uint64_t WallNs = 0, RunNs = 0, CompileNs = 0, UnattributedNs = 0;
  uint64_t OverwrittenNs = 0;
  /// The count, and the first one's detail.
  std::map<std::string, std::pair<uint64_t, std::string>> Problems;
  Table Running{"running",
                {{"id"},
                 {"job"},
                 {"stage"},
                 {"running_for_ns", Unit::Nanoseconds},
                 {"pid"},
                 {"site"}}};
};

} // namespace

std::unique_ptr<Parser> tasktrail::summarize(bool ForPeople,
                                             std::string Selected) {
  return std::make_unique<Summary>(ForPeople, std::move(Selected));
}
