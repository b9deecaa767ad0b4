// Each stage's totals, and the distribution of its slices' run times.

#include "analysis/StageSum.h"
#include "report/sections/Histogram.h"
#include "report/sections/Part.h"
#include "llvm/ADT/DenseSet.h"

namespace tasktrail::report {
namespace {

/// Each process has buckets of its own, so each is placed by its middle.
Value histogramOf(const StageSum &Sum) {
  Histogram Slices;
  for (const StageSum::Bucket &Each : Sum.Histogram)
    Slices.add(Each.LowNs / 2 + Each.HighNs / 2, Each.Slices);
  return Slices.bars();
}

class StagesPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "stages"; }

  void start(ParserContext &Context) override {
    Context.on<records::StageTotals>([this](const records::StageTotals &Share) {
      Sums[stageName(Share.In)].add(Share);
    });
    Context.on<records::Task>([this](const records::Task &Task) {
      if (Task.In && std::exchange(Latest, Task.In) != Task.In)
        WithTasks.insert(Task.In->Name);
      AnyRunning |= Task.Running;
    });
  }

private:
  void present() override {
    TableBuilder Table({{"Stage"},
                        {"Spawned", Cell::Count, "spawned"},
                        {"Started", Cell::Count, "started"},
                        {"Profiled", Cell::Count, "profiled"},
                        {"Run", Cell::Duration, "run_ns"},
                        {"Compile", Cell::Duration, "compile_ns"},
                        {"p50", Cell::Duration, "p50_ns"},
                        {"p99", Cell::Duration, "p99_ns"},
                        {"Max", Cell::Duration, "max_ns"},
                        {"Slices by run time", Cell::Histogram}});
    for (const auto &[Name, Sum] : Sums) {
      Value Title = Name;
      if (WithTasks.contains(Name))
        Title = link(Name, addressOf("Tasks", "stage=" + std::string(Name)));
      Table.add({std::move(Title), Sum.Spawned, Sum.Started, Sum.Profiled,
                 Sum.RunNs, Sum.CompileNs, Sum.percentile(0.5),
                 Sum.percentile(0.99), Sum.MaxNs, histogramOf(Sum)});
    }
    if (Table.size())
      show({"Stages", 40},
           Table.take("").sortedBy("Run").listing("stages").about(
               std::string(
                   "Totals cover every task, logged or not. Percentiles are "
                   "approximate, and over slices.") +
               (AnyRunning ? " Slices that were still open when the log ended "
                             "may be missing here; Tasks has them."
                           : "")));
  }

  std::map<std::string_view, StageSum> Sums;
  /// The stages that have a logged task to lead to.
  llvm::DenseSet<llvm::StringRef> WithTasks;
  const records::Stage *Latest = nullptr;
  bool AnyRunning = false;
};

const Registered<PartEntry> Entry({"stages", makePart<StagesPart>});

} // namespace
} // namespace tasktrail::report
