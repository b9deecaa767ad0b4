// Figures by group and by stage, in Prometheus's text format.
//
// A series is never dropped or merged once it has been written, since its
// counter would seem to go down. So the first names get the series that there
// is room for, and all later ones share another.

#include "analysis/StageSum.h"
#include "export/Export.h"
#include "support/Text.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include <chrono>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::records;

namespace {

constexpr size_t MostNames = 200, LongestName = 200;
constexpr std::chrono::seconds RewriteEvery(2);

constexpr uint64_t Us = 1000, Ms = 1000 * Us, Second = 1000 * Ms;
constexpr uint64_t BucketEnds[] = {
    100 * Us,    250 * Us,    500 * Us,    1 * Ms,      2500 * Us,
    5 * Ms,      10 * Ms,     25 * Ms,     50 * Ms,     100 * Ms,
    250 * Ms,    500 * Ms,    Second,      2500 * Ms,   5 * Second,
    10 * Second, 30 * Second, 60 * Second, 300 * Second};

/// Exactly, and without trailing zeros. Many threads' months overflow 64 bits.
std::string seconds(__uint128_t Ns) {
  std::string Text =
      formatv("{0}.{1,0+9}", uint64_t(Ns / Second), uint64_t(Ns % Second));
  return StringRef(Text).rtrim('0').rtrim('.').str();
}

/// The format can escape no control character but a newline.
std::string labelValue(StringRef Name) {
  std::string Whole = terminalSafe(Name.take_front(LongestName), "\n");
  if (Name.size() > LongestName)
    Whole += formatv("... #{0:x-}", xxh3_64bits(Name));
  std::string Escaped;
  for (char C : Whole)
    Escaped += C == '\n'               ? "\\n"
               : C == '"' || C == '\\' ? std::string{'\\', C}
                                       : std::string{C};
  return Escaped;
}

/// The figures for each value of one label.
template <class Figures> class Family {
public:
  explicit Family(const char *Label) : Label(Label) {}

  Figures &operator[](StringRef Name) {
    if (Figures *Known = ByName.lookup(Name))
      return *Known;
    if (ByName.size() == MostNames)
      return Series[Label + "=\"(other)\""];
    return *(ByName[Name] = &Series[Label + "=\"" + labelValue(Name) + '"']);
  }

  /// By their label, as it is written.
  std::map<std::string, Figures> Series;

private:
  std::string Label;
  StringMap<Figures *> ByName;
};

struct GroupFigures {
  uint64_t Buckets[std::size(BucketEnds) + 1] = {};
  __uint128_t WallNs = 0, CompileNs = 0;
  uint64_t Failed = 0;
  /// At the ends of logs, and at the latest moment of running processes.
  uint64_t LeftUnfinished = 0, UnfinishedNow = 0;
};

struct StageFigures {
  uint64_t Tasks = 0;
  __uint128_t RunNs = 0;
};

class PrometheusExport final : public Export {
public:
  explicit PrometheusExport(ExportSettings &Settings) : Settings(Settings) {}
  std::string name() const override { return "prometheus"; }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Job>([this](const Job &Given) { addJob(Given); });
    Context.on<Problem>([this](const Problem &Given) {
      if (!isStillRunning(Given))
        Problems[Given.Name] += Given.Count;
    });
    if (Settings.Follows) {
      Context.on<Moment>([this](const Moment &Now) { addMoment(Now); });
      Context.on<Pause>([this](const Pause &Given) {
        HasAllLogs |= HasMoment && Given.CaughtUp;
      });
      return;
    }
    Context.on<StageTotals>([this](const StageTotals &Given) {
      StageFigures &Sum = Stages[stageName(Given.In)];
      Sum.Tasks += Given.Spawned;
      Sum.RunNs += Given.RunNs;
    });
  }

  void addJob(const Job &Given) {
    GroupFigures &Sum = Groups[Given.Record::Job->Group];
    Sum.CompileNs += Given.CompileNs;
    Sum.Failed += Given.Failed;
    // A follower gives such a job once it takes its task to have been dropped.
    bool Dropped = Settings.Follows && Given.Proc->Live &&
                   Given.State == WorkState::Pending;
    if (Given.State != WorkState::Done && !Dropped) {
      ++Sum.LeftUnfinished;
      return;
    }
    ++Sum.Buckets[lower_bound(BucketEnds, Given.WallNs) - BucketEnds];
    Sum.WallNs += Given.WallNs;
  }

  /// A total can fall a little, as the clock's rate is measured better.
  void addMoment(const Moment &Now) {
    HasMoment = true;
    for (const StageTotals &Given : Now.Stages) {
      StageFigures &Sum = Stages[stageName(Given.In)];
      auto &[Tasks, RunNs] = Counted[Now.Proc][Given.In];
      Sum.Tasks += std::max(Tasks, Given.Spawned) - Tasks;
      Sum.RunNs += std::max(RunNs, Given.RunNs) - RunNs;
      Tasks = std::max(Tasks, Given.Spawned);
      RunNs = std::max(RunNs, Given.RunNs);
    }
    if (Now.Last)
      Counted.erase(Now.Proc);
    else
      for (const Moment::OpenJob &Open : Now.Unfinished)
        ++Groups[Open.Job->Group].UnfinishedNow;
  }

  void pause() override {
    auto Now = std::chrono::steady_clock::now();
    if (Settings.Replace && HasAllLogs && Now >= NextRewrite) {
      writeAll(&GroupFigures::UnfinishedNow);
      Settings.Replace(std::exchange(Pending, {}));
      NextRewrite = Now + RewriteEvery;
    }
    for (auto &[Label, Sum] : Groups.Series)
      Sum.UnfinishedNow = 0;
  }

  void conclude() override { writeAll(&GroupFigures::LeftUnfinished); }

  void writeHeading(StringRef Name, StringRef Type, StringRef Help) {
    Pending += formatv("# HELP tasktrail_{0} {1}\n# TYPE tasktrail_{0} {2}\n",
                       Name, Help, Type);
  }
  void writeSample(const Twine &Name, const Twine &Labels, const Twine &Value) {
    Pending += ("tasktrail_" + Name + "{" + Labels + "} " + Value + "\n").str();
  }
  template <class Figures, class Function>
  void writeMetric(StringRef Name, StringRef Help, const Family<Figures> &Of,
                   Function Get) {
    writeHeading(Name, Name.ends_with("_total") ? "counter" : "gauge", Help);
    for (const auto &[Label, Sum] : Of.Series)
      writeSample(Name, Label, Twine(Get(Sum)));
  }

  void writeDurations() {
    StringRef Name = "job_duration_seconds";
    writeHeading(Name, "histogram", "Wall time of the jobs that are done.");
    for (const auto &[Label, Sum] : Groups.Series) {
      uint64_t Count = 0;
      for (auto [Index, Jobs] : enumerate(Sum.Buckets)) {
        Count += Jobs;
        std::string End = Index == std::size(BucketEnds)
                              ? "+Inf"
                              : seconds(BucketEnds[Index]);
        writeSample(Name + "_bucket", Label + ",le=\"" + End + "\"",
                    Twine(Count));
      }
      writeSample(Name + "_sum", Label, seconds(Sum.WallNs));
      writeSample(Name + "_count", Label, Twine(Count));
    }
  }

  void writeAll(uint64_t GroupFigures::*Unfinished) {
    writeDurations();
    writeMetric("job_compile_seconds_total", "Time of jobs inside compiles.",
                Groups, [](const auto &Of) { return seconds(Of.CompileNs); });
    writeMetric("jobs_failed_total", "Jobs left by an exception or a longjmp.",
                Groups, [](const auto &Of) { return Of.Failed; });
    writeMetric("jobs_unfinished", "Jobs that have begun and are not done.",
                Groups, [&](const auto &Of) { return Of.*Unfinished; });
    writeMetric("stage_tasks_total", "Tasks spawned.", Stages,
                [](const auto &Of) { return Of.Tasks; });
    writeMetric("stage_run_seconds_total", "Time of tasks on a thread.", Stages,
                [](const auto &Of) { return seconds(Of.RunNs); });
    writeMetric("problems_total", "Losses that make other figures incomplete.",
                Problems, [](uint64_t Count) { return Count; });
  }

  ExportSettings &Settings;
  Family<GroupFigures> Groups{"group"};
  Family<StageFigures> Stages{"stage"};
  Family<uint64_t> Problems{"problem"};
  /// The tasks and run time that Stages has of each running process.
  std::map<const Process *,
           DenseMap<const Stage *, std::pair<uint64_t, uint64_t>>>
      Counted;
  /// Figures of only some of a folder's logs would look like a reset.
  bool HasMoment = false, HasAllLogs = false;
  std::chrono::steady_clock::time_point NextRewrite;
};

const Registered<ExportFormat>
    Entry({"prometheus", makeExport<PrometheusExport>, ExportFormat::Rewrites});

} // namespace
