// Sums each process's selected records, and delivers the sums at its end.

#include "reader/SelectedTotals.h"
#include "internal/log_format.h"
#include "reader/Caveat.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::records;

namespace {

class SelectedTotals {
public:
  explicit SelectedTotals(Sink &Into)
      : Into(Into), ForStages(Into.takeSubscribers(StageTotals::Kind)),
        ForCensus(Into.takeSubscribers(Census::Kind)) {
    Into.subscribe(
        wholeLog(Census::Kind),
        handlerOf<Census>([this](const Census &End) { deliver(End); }),
        /*KeepsPointers=*/false);
    on<Task>([this](const Task &Given) { addTask(Given); });
    on<Slice>([this](const Slice &Given) { addSlice(Given); });
    on<Compile>([this](const Compile &Given) { addCompile(Given); });
    if (ForCensus.empty())
      return;
    on<Job>([this](const Job &) { ++Counts.Jobs; });
    on<Registration>([this](const Registration &) { ++Counts.Registrations; });
    on<Sample>([this](const Sample &) { ++Counts.Samples; });
    on<Event>([](const Event &) {});
    on<Artifact>([](const Artifact &) {});
  }

private:
  struct StageSum : StageTotals {
    std::map<unsigned, uint64_t> Buckets;
  };

  template <class Kind, class Handler> void on(Handler Handle) {
    Into.watch<Kind>([this, Handle](const Kind &Given) {
      selection::Range Extent = extentOf(Given);
      Counts.StartNs = Counts.Records++ ? std::min(Counts.StartNs, Extent.First)
                                        : Extent.First;
      Counts.EndNs = std::max(Counts.EndNs, Extent.Last);
      Handle(Given);
    });
  }

  void addTask(const Task &Given) {
    ++Counts.Tasks;
    StageSum &Sum = Stages[Given.In];
    ++Sum.Spawned;
    Sum.Started += Given.Slices != 0;
    Sum.Profiled += Given.Profiled;
    Sum.RunNs += Given.RunNs;
    Sum.CompileNs += Given.CompileNs;
  }

  void addSlice(const Slice &Given) {
    StageSum &Sum = Stages[Given.Owner ? Given.Owner->In : nullptr];
    if (!Given.Owner) {
      ++Sum.Started;
      Sum.RunNs += Given.RunNs;
    }
    Sum.MaxNs = std::max(Sum.MaxNs, Given.RunNs);
    ++Sum.Buckets[format::histogramBucket(Given.RunNs)];
  }

  void addCompile(const Compile &Given) {
    ++Counts.Compiles;
    if (Given.Task)
      return;
    // With a job but no task, it ran in a task that was only counted.
    static constexpr Stage OnlyCounted{"(only counted)"};
    StageSum &Sum = Stages[Given.Job ? &OnlyCounted : nullptr];
    Sum.CompileNs += Given.WallNs;
  }

  void deliver(const Census &End) {
    if (!ForStages.empty() && countsTasks(*End.Proc) &&
        !std::exchange(Warned, true))
      Into.Note("tasks that this run only counted cannot be selected, so the "
                "totals of this selection are lower bounds");
    for (auto &[In, Sum] : Stages) {
      Sum.Proc = End.Proc;
      Sum.In = In;
      // A compile outside any logged slice still ran for that long.
      Sum.RunNs = std::max(Sum.RunNs, Sum.CompileNs);
      for (auto [Bucket, Slices] : Sum.Buckets)
        Sum.Histogram.push_back({format::histogramFloor(Bucket),
                                 format::histogramFloor(Bucket + 1), Slices});
      for (const RecordHandler &Handle : ForStages)
        Handle(static_cast<const StageTotals *>(&Sum));
    }
    Counts.Proc = End.Proc;
    for (const RecordHandler &Handle : ForCensus)
      Handle(&Counts);
    Stages.clear();
    Counts = {};
  }

  Sink &Into;
  std::vector<RecordHandler> ForStages, ForCensus;
  MapVector<const Stage *, StageSum> Stages;
  Census Counts;
  bool Warned = false;
};

} // namespace

void tasktrail::sumSelectedRecords(Sink &Into) {
  if (Into.wantsSelected<StageTotals>() || Into.wantsSelected<Census>())
    Into.make<SelectedTotals>(Into);
}
