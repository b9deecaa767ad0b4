// Processes, and ranks side by side: run time by stage and compile time by job.

#include "analysis/Skew.h"
#include "analysis/WorkerStages.h"
#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "support/Excess.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace tasktrail::report {
namespace {

constexpr size_t MostColumns = 32, MostRows = 2000, MostProcesses = 5000;

/// The processes of one rank share a column; one without a rank has its own.
using ColumnKey = std::pair<bool, int>;

ColumnKey columnOf(const records::Process &Proc) {
  return {!Proc.Rank, Proc.Rank.value_or(Proc.Index)};
}

struct Matrix {
  std::map<std::string, std::map<ColumnKey, uint64_t>, std::less<>> Rows;
  bool IsCut = false;

  void add(std::string_view Name, const records::Process &Proc, uint64_t Ns) {
    if (Rows.size() < MostRows || Rows.count(Name))
      Rows[std::string(Name)][columnOf(Proc)] += Ns;
    else
      IsCut = true;
  }
};

class RanksPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "ranks"; }

  void start(ParserContext &Context) override {
    Workers.start(Context);
    Context.on<records::StageTotals>([this](const records::StageTotals &Stage) {
      RunNs += Stage.RunNs;
      CompileNs += Stage.CompileNs;
      Tasks += Stage.Spawned;
      if (!Stage.In)
        return;
      Stages.add(Stage.In->Name, *Stage.Proc, Stage.RunNs);
      NotCompilingNs[Stage.In->Name] += excess(Stage.RunNs, Stage.CompileNs);
    });
    Context.on<records::Job>([this](const records::Job &Job) {
      if (Job.CompileCount)
        Jobs.add(Job.Record::Job->Name, *Job.Proc, Job.CompileNs);
    });
    Context.on<records::Census>(
        [this](const records::Census &End) { addProcess(End); });
  }

private:
  void addProcess(const records::Census &End) {
    const records::Process &Proc = *End.Proc;
    Columns.try_emplace(columnOf(Proc), processName(Proc));
    HasRanks |= Proc.Rank.has_value();
    if (Proc.Rank && Proc.Format == torch::FormatName)
      TorchRanks.try_emplace(columnOf(Proc), processName(Proc));
    std::vector<StringRef> Words(Proc.Arguments.begin(), Proc.Arguments.end());
    uint64_t IdleNs = 0;
    for (auto [Stage, Ns] : std::exchange(NotCompilingNs, {}))
      IdleNs += Workers.contains(Stage) ? Ns : 0;
    RunNs -= IdleNs;
    if (++ProcessCount <= MostProcesses)
      Processes.add({processName(Proc),
                     Proc.Ended  ? "ok"
                     : Proc.Live ? "running"
                                 : "cut short",
                     End.EndNs, End.Jobs, Tasks, End.Registrations,
                     bars(std::max(RunNs, CompileNs), CompileNs, 0, 0), RunNs,
                     CompileNs, IdleNs,
                     Proc.Host.empty() ? Value() : Value(Proc.Host),
                     Words.empty() ? Value() : join(Words, " ")});
    RunNs = CompileNs = Tasks = 0;
  }

  void showMatrix(Place At, const Matrix &Of, const char *RowName,
                  const char *Title) {
    if (Of.Rows.empty())
      return;
    auto Shown = make_range(
        Columns.begin(),
        std::next(Columns.begin(), std::min(Columns.size(), MostColumns)));
    std::vector<Heading> Headings{{RowName},
                                  {"Total", Cell::Duration},
                                  {"Spread", Cell::Duration},
                                  {"Skew", Cell::Ratio},
                                  {"Slowest"}};
    for (const auto &[Key, Name] : Shown)
      Headings.push_back({Name, Cell::Heat});
    TableBuilder Table(Headings);
    // Where no process has a rank, the processes are compared as if they were.
    std::set<int> Compared;
    for (auto [HasNoRank, Number] : make_first_range(Columns))
      if (HasNoRank != HasRanks)
        Compared.insert(Number);
    for (const auto &[Name, Times] : Of.Rows) {
      uint64_t Total = 0;
      std::map<int, uint64_t> ByRank;
      for (auto [Key, Ns] : Times) {
        Total += Ns;
        if (Key.first != HasRanks)
          ByRank[Key.second] = Ns;
      }
      bool IsIdle = &Of == &Stages && Workers.contains(Name);
      RankSkew Found = IsIdle ? RankSkew() : compareRanks(Compared, ByRank);
      Value::List Cells{
          IsIdle ? Name + " (idle workers)" : Name, Total,
          Found.Skew ? Value(*Found.MaxRankNs - *Found.MinRankNs) : Value(),
          Found.Skew,
          Found.SlowestRank ? Value(Columns[{!HasRanks, *Found.SlowestRank}])
                            : Value()};
      for (const ColumnKey &Key : make_first_range(Shown))
        Cells.push_back(Times.count(Key) ? Value(Times.at(Key)) : Value());
      Table.add(std::move(Cells));
    }
    show(At,
         Table.take(Title)
             .sortedBy("Spread")
             .about(std::string("Spread is the slowest less the fastest, and "
                                "skew is the slowest over the mean.") +
                    (HasRanks ? " Both leave out processes that have no rank."
                              : "") +
                    (Of.IsCut ? " Only the first " + counted(MostRows, "name") +
                                    " are here."
                              : ""))
             .showing(MostColumns, Columns.size(), "columns",
                      "the first, though totals and skew cover them all"));
  }

  /// Ranks that compile different frames may wait for each other for ever.
  void raiseDivergence() {
    Finding Found{Finding::Level::Warning, "", addressOf("Ranks")};
    uint64_t Count = 0;
    for (const auto &[Name, Times] : Jobs.Rows) {
      std::vector<StringRef> Without;
      for (const auto &[Key, Rank] : TorchRanks)
        if (!Times.count(Key))
          Without.emplace_back(Rank);
      if (Without.empty() || Without.size() == TorchRanks.size())
        continue;
      ++Count;
      Found.addLine(std::string(Name) + " was not compiled on " +
                    excerpt(join(Without, ", "), 100));
    }
    Found.Headline = "Ranks diverge at " + counted(Count, "compile id");
    if (Count)
      raise(std::move(Found));
  }

  void present() override {
    const char *Section = HasRanks ? "Ranks" : "Processes";
    if (ProcessCount < 2)
      return;
    show({Section, 70}, Processes.take("").showing(MostProcesses, ProcessCount,
                                                   "processes", "the first"));
    showMatrix({Section, 71}, Stages, "Stage", "Run time by stage");
    showMatrix({Section, 72}, Jobs, "Job", "Compile time by job");
    raiseDivergence();
  }

  std::map<ColumnKey, std::string> Columns, TorchRanks;
  Matrix Stages, Jobs;
  WorkerStages Workers;
  TableBuilder Processes{{{"Process"},
                          {"Ending", Cell::State},
                          {"Duration", Cell::Duration},
                          {"Jobs", Cell::Count},
                          {"Tasks", Cell::Count},
                          {"Registrations", Cell::Count},
                          {"", Cell::Bars},
                          {"Run", Cell::Duration},
                          {"Compile", Cell::Duration},
                          {"Idle workers", Cell::Duration},
                          {"Host"},
                          {"Command", Cell::Code}}};
  /// Of the process that is being read.
  uint64_t RunNs = 0, CompileNs = 0, Tasks = 0;
  std::map<std::string_view, uint64_t> NotCompilingNs;
  uint64_t ProcessCount = 0;
  bool HasRanks = false;
};

const Registered<PartEntry> Entry({"ranks", makePart<RanksPart>});

} // namespace
} // namespace tasktrail::report
