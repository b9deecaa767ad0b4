// Rates and percentiles are of the last ten seconds, by the log's own times. So
// a log that has ended shows its last ten, and catching up distorts no rate.

#include "analysis/LiveView.h"
#include "analysis/Display.h"
#include "analysis/StageSum.h"
#include "internal/log_format.h"
#include "reader/Caveat.h"
#include "reader/Following.h"
#include "reader/UnixTime.h"
#include "support/Excess.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cmath>
#include <deque>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::records;

namespace {

constexpr uint64_t Second = selection::NsPerSecond, WindowSeconds = 10;
constexpr size_t MostGroups = 1000, MostOldest = 200;
constexpr auto Time = Column::Unit::Nanoseconds, Count = Column::Unit::Count;

/// The jobs of a group, or the compiles of an engine.
class Durations {
public:
  /// One that ended before FromUnixNs counts only in the totals.
  void add(uint64_t EndUnixNs, uint64_t Ns, uint64_t FromUnixNs) {
    ++Total;
    TotalNs += Ns;
    if (EndUnixNs < FromUnixNs)
      return;
    uint64_t In = EndUnixNs / Second;
    Slot &To = Slots[In % std::size(Slots)];
    if (To.In < In)
      To = {In, 0, std::vector<uint32_t>(format::HistogramBuckets)};
    if (To.In != In || To.Buckets.empty())
      return;
    ++To.Buckets[format::histogramBucket(Ns)];
    To.MaxNs = std::max(To.MaxNs, Ns);
  }

  /// Those that ended from that second on, with their number as Started.
  StageSum since(uint64_t FirstSecond) const {
    StageSum Sum;
    for (unsigned Bucket = 0; Bucket != format::HistogramBuckets; ++Bucket) {
      uint64_t Within = 0;
      for (const Slot &Each : Slots)
        if (Each.In >= FirstSecond && !Each.Buckets.empty()) {
          Within += Each.Buckets[Bucket];
          Sum.MaxNs = std::max(Sum.MaxNs, Each.MaxNs);
        }
      Sum.Started += Within;
      Sum.Histogram.push_back({format::histogramFloor(Bucket),
                               format::histogramFloor(Bucket + 1), Within});
    }
    return Sum;
  }

  uint64_t Total = 0, TotalNs = 0;
  /// Jobs that failed, or recompiles.
  uint64_t Flagged = 0;

private:
  struct Slot {
    uint64_t In = 0, MaxNs = 0;
    std::vector<uint32_t> Buckets;
  } Slots[WindowSeconds + 2];
};

struct StageFigures {
  uint64_t Tasks = 0, RunNs = 0, CompileNs = 0;
};

struct OldJob {
  uint64_t AgeNs;
  std::vector<Value> Cells;
};

/// The sum of some processes' moments.
struct Sums {
  uint64_t UnixNs = 0, Processes = 0;
  StringMap<StageFigures> Stages;
  StringMap<uint64_t> Unfinished;
  std::vector<OldJob> Oldest;
  /// The start of the earliest process that is running.
  uint64_t LiveSinceUnixNs = UINT64_MAX;
};

Value unlessZero(uint64_t Number) { return Number ? Number : Value(); }

Value perSecond(double Amount, uint64_t Ns) {
  double Rate = Amount * Second / double(std::max<uint64_t>(Ns, 1));
  return Rate < 100 ? formatv("{0:f1}", Rate).str()
                    : displayCount(std::llround(Rate));
}

/// Rows with the highest rank first, and then by name.
class RankedRows {
public:
  void add(std::pair<uint64_t, uint64_t> Rank, StringRef Name,
           std::vector<Value> Cells) {
    Cells.insert(Cells.begin(), Name.str());
    Rows[{~Rank.first, ~Rank.second, Name}] = std::move(Cells);
  }
  Table table(std::string Name, std::vector<Column> Columns) {
    Table Made{std::move(Name), std::move(Columns)};
    for (auto &[Rank, Cells] : Rows)
      Made.Rows.push_back(std::move(Cells));
    return Made;
  }

private:
  std::map<std::tuple<uint64_t, uint64_t, StringRef>, std::vector<Value>> Rows;
};

class View final : public LiveView {
public:
  std::string name() const override { return "top"; }
  std::vector<Output> finish() override { return {}; }

  void start(ParserContext &Context) override {
    Context.on<Process>([this](const Process &Proc) {
      if (Program.empty() && !Proc.Arguments.empty())
        Program = sys::path::filename(Proc.Arguments.front());
      if (Proc.OverwrittenNs) {
        uint64_t From = Proc.StartUnixNs + Proc.OverwrittenNs;
        // Other processes' work is already summed by whole seconds.
        bool IsFirst = Groups.empty() && Engines.empty();
        WholeFromUnixNs =
            std::max(WholeFromUnixNs, IsFirst ? From : alignTo(From, Second));
      }
      StartUnixNs = std::min(StartUnixNs, Proc.StartUnixNs);
    });
    Context.on<Job>([this](const Job &Given) {
      if (Given.State == WorkState::Done)
        add(Groups, Given.Record::Job->Group, Given, Given.Failed);
    });
    Context.on<Compile>([this](const Compile &Given) {
      add(Engines, Given.Engine, Given, Given.Recompile);
    });
    Context.on<Moment>([this](const Moment &Now) { addMoment(Now); });
    Context.on<Pause>([this](const Pause &Given) { pause(Given); });
    auto Warn = [this](const auto &Given) {
      Warnings[std::string(Given.Name)] = Given.Detail;
    };
    Context.on<Problem>(Warn);
    Context.on<Caveat>(Warn);
  }

  Frame frame() const override {
    Frame Made{{heading()}, {}};
    for (const auto &[Name, Detail] : Warnings)
      Made.Heading.push_back("warning: [" + Name + "] " + Detail);
    for (const Table &Each : {groups(), stages(), compiles(), oldest()})
      if (!Each.Rows.empty())
        Made.Tables.push_back(Each);
    return Made;
  }

private:
  static Durations &entryOf(StringMap<Durations> &In, StringRef Name) {
    return In[In.size() < MostGroups || In.contains(Name) ? Name : "(other)"];
  }

  template <class Work>
  void add(StringMap<Durations> &To, StringRef Name, const Work &Given,
           bool Flagged) const {
    Durations &Sum = entryOf(To, Name);
    Sum.add(unixTimeOf(Given) + Given.WallNs, Given.WallNs, WholeFromUnixNs);
    Sum.Flagged += Flagged;
  }

  static void addStages(Sums &To, const Moment &Now) {
    for (const StageTotals &Each : Now.Stages) {
      StageFigures &Sum = To.Stages[stageName(Each.In)];
      Sum.Tasks += Each.Spawned;
      Sum.RunNs += Each.RunNs;
      Sum.CompileNs += Each.CompileNs;
    }
  }

  void addMoment(const Moment &Now) {
    Gathered = true;
    Next.UnixNs = std::max(Next.UnixNs, Now.Proc->StartUnixNs + Now.TimeNs);
    Next.Processes += Now.Proc->Live;
    if (Now.Proc->Live)
      Next.LiveSinceUnixNs =
          std::min(Next.LiveSinceUnixNs, Now.Proc->StartUnixNs);
    addStages(Next, Now);
    if (Now.Last)
      addStages(Ended, Now);
    Ended.UnixNs = Next.UnixNs;

    Sums &To = Now.Last && !Now.Proc->Live ? Abandoned : Next;
    std::vector<Moment::OpenJob> Open = Now.Unfinished;
    llvm::sort(Open,
               [](const auto &A, const auto &B) { return A.AgeNs > B.AgeNs; });
    for (const Moment::OpenJob &Each : Open) {
      entryOf(Groups, Each.Job->Group);
      ++To.Unfinished[Groups.contains(Each.Job->Group) ? Each.Job->Group
                                                       : "(other)"];
    }
    for (const auto &Each : ArrayRef(Open).take_front(MostOldest))
      To.Oldest.push_back(
          {Each.AgeNs,
           {Each.Job, Each.Job->Task, stateName(Each.State), Each.AgeNs,
            Each.At ? Value(displaySite(*Each.At)) : Value()}});
  }

  void pause(const Pause &Given) {
    if (!std::exchange(Gathered, false))
      return;
    Shown = std::exchange(Next, Ended);
    Sums Left = std::exchange(Abandoned, {});
    if (!Shown.Processes) {
      for (const auto &[Group, Jobs] : Left.Unfinished)
        Shown.Unfinished[Group] += Jobs;
      append_range(Shown.Oldest, Left.Oldest);
    }
    llvm::sort(Shown.Oldest, [](const OldJob &A, const OldJob &B) {
      return A.AgeNs > B.AgeNs;
    });
    if (!Given.CaughtUp)
      return;
    if (Earlier.empty() || Shown.UnixNs >= Earlier.back().UnixNs + Second)
      Earlier.push_back({Shown.UnixNs, 0, Shown.Stages, {}, {}});
    while (Earlier.size() > 1 &&
           Earlier.front().UnixNs + WindowSeconds * Second < Shown.UnixNs)
      Earlier.pop_front();
  }

  std::string heading() const {
    if (!Shown.UnixNs)
      return "reading the log";
    std::string State =
        !Shown.Processes ? "ended after"
        : Shown.Processes == 1
            ? "running for"
            : formatv("{0} processes running for", Shown.Processes).str();
    uint64_t Since = Shown.Processes ? Shown.LiveSinceUnixNs : StartUnixNs;
    uint64_t WholeNs = excess(Shown.UnixNs, WholeFromUnixNs);
    return formatv("{0}: {1} {2}; rates and percentiles are of the last {3}",
                   Program, State,
                   displayDuration(int64_t(Shown.UnixNs - Since)),
                   WholeNs < WindowSeconds * Second
                       ? displayDuration(int64_t(WholeNs))
                       : std::to_string(WindowSeconds) + " s");
  }

  /// The rate, the median, the 99th percentile and the longest, and then Rest.
  void addRecent(RankedRows &To, StringRef Name, const Durations &Of,
                 const std::vector<Value> &Rest) const {
    uint64_t First = Shown.UnixNs / Second;
    First -= std::min(First, WindowSeconds);
    First = std::max(First, WholeFromUnixNs / Second);
    StageSum Sum = Of.since(First);
    auto IfAny = [&](const Value &Figure) {
      return Sum.Started ? Figure : Value();
    };
    uint64_t FromNs = std::max({First * Second, StartUnixNs, WholeFromUnixNs});
    std::vector<Value> Cells = {
        Shown.UnixNs > FromNs
            ? perSecond(double(Sum.Started), Shown.UnixNs - FromNs)
            : Value(),
        IfAny(Sum.percentile(0.5)), IfAny(Sum.percentile(0.99)),
        IfAny(Sum.MaxNs), Of.Total};
    append_range(Cells, Rest);
    To.add({Sum.Started, Of.Total}, Name, std::move(Cells));
  }

  Table groups() const {
    RankedRows Rows;
    for (const auto &[Name, Of] : Groups)
      addRecent(
          Rows, Name, Of,
          {unlessZero(Of.Flagged), unlessZero(Shown.Unfinished.lookup(Name))});
    return Rows.table("groups", {{"group"},
                                 {"jobs/s", Count},
                                 {"p50_ns", Time},
                                 {"p99_ns", Time},
                                 {"max_ns", Time},
                                 {"done", Count},
                                 {"failed", Count},
                                 {"unfinished", Count}});
  }

  Table compiles() const {
    RankedRows Rows;
    for (const auto &[Name, Of] : Engines)
      addRecent(Rows, Name, Of, {Of.Flagged, Of.TotalNs});
    return Rows.table("compiles", {{"engine"},
                                   {"compiles/s", Count},
                                   {"p50_ns", Time},
                                   {"p99_ns", Time},
                                   {"max_ns", Time},
                                   {"done", Count},
                                   {"recompiles", Count},
                                   {"wall_ns", Time}});
  }

  /// Totals have no times, so a rate needs two moments.
  Table stages() const {
    RankedRows Rows;
    for (const auto &[Name, Of] : Shown.Stages) {
      const Sums &Then = Earlier.empty() ? Shown : Earlier.front();
      StageFigures Old = Then.Stages.lookup(Name);
      uint64_t Ns = Shown.UnixNs - Then.UnixNs;
      uint64_t Ran = excess(Of.RunNs, Old.RunNs);
      auto Rate = [&](double Amount) {
        return Ns >= Second / 2 ? perSecond(Amount, Ns) : Value();
      };
      if (Of.Tasks || Of.RunNs)
        Rows.add({Ran, Of.RunNs}, Name,
                 {Rate(double(excess(Of.Tasks, Old.Tasks))),
                  Rate(double(Ran) / Second), Of.Tasks, Of.RunNs,
                  unlessZero(Of.CompileNs)});
    }
    return Rows.table("stages", {{"stage"},
                                 {"tasks/s", Count},
                                 {"threads", Count},
                                 {"spawned", Count},
                                 {"run_ns", Time},
                                 {"compile_ns", Time}});
  }

  Table oldest() const {
    Table Made{"unfinished",
               {{"job"}, {"id"}, {"state"}, {"age_ns", Time}, {"at"}}};
    for (const OldJob &Each : Shown.Oldest)
      Made.Rows.push_back(Each.Cells);
    return Made;
  }

  std::string Program;
  uint64_t StartUnixNs = UINT64_MAX;
  /// Before this, a ring had overwritten work by the time it was first read.
  uint64_t WholeFromUnixNs = 0;
  StringMap<Durations> Groups, Engines;
  std::map<std::string, std::string> Warnings;
  /// Of the processes that have ended, of the latest pause, and of the next.
  Sums Ended, Shown, Next;
  /// The unfinished jobs of the processes that ended since the latest pause.
  /// They are shown only if no process is running.
  Sums Abandoned;
  bool Gathered = false;
  /// About one a second, over the window.
  std::deque<Sums> Earlier;
};

} // namespace

std::unique_ptr<LiveView> tasktrail::viewLive() {
  return std::make_unique<View>();
}
