// Each job's critical path, as `tasktrail why` finds it: its total for each
// kind of step, the steps that matter, and where in the job's time those lie.

#include "analysis/path/CriticalPaths.h"
#include "report/sections/Part.h"
#include "llvm/ADT/StringExtras.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostMainSteps = 12;
/// A path is drawn in at most so many stretches, of about a pixel each.
constexpr uint64_t MostStretches = 400;

class PathsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "critical paths"; }

  void start(ParserContext &Context) override { Paths.subscribe(Context); }

private:
  SharedText kindOf(const PathStep &Step) {
    return Stored.share(StepKindNames[size_t(Step.Kind)]);
  }

  void add(Path &Found) {
    uint64_t WallNs = 0;
    Row Sums;
    for (uint64_t Ns : Found.TotalNs) {
      Sums.add(Ns);
      WallNs += Ns;
    }
    if (!WallNs)
      return;
    Totals.add(Found.Job, Sums);
    for (const StepSum &Each : Found.mainSteps(MostMainSteps)) {
      StepNote Note = Found.note(Each);
      Steps.add(Found.Job, Each.StartNs, Each.DurationNs, Each.Count,
                kindOf(Each), idField(Found.Job.Process, unpackId(Each.Task)),
                Stored.share(Each.At), excerpt(Note.What),
                Each.Kind == StepKind::CompileWait ? excerpt(Note.Job) : "");
    }
    addStretches(Found, WallNs / MostStretches);
  }

  /// Steps too short to see are joined, and look like the longest of them.
  void addStretches(Path &Found, uint64_t LeastNs) {
    for (uint64_t Index = 0; Index != Found.size();) {
      PathStep Longest = Found[Index++];
      uint64_t StartNs = Longest.StartNs, LengthNs = Longest.DurationNs;
      for (; LengthNs < LeastNs && Index != Found.size(); ++Index) {
        PathStep Next = Found[Index];
        if (Next.DurationNs >= LeastNs)
          break;
        LengthNs += Next.DurationNs;
        if (Next.DurationNs > Longest.DurationNs)
          Longest = Next;
      }
      Stretches.add(Found.Job, StartNs, LengthNs, kindOf(Longest),
                    Stored.share(Longest.At));
    }
  }

  void present() override {
    Paths.finish();
    for (Store *Each : {&Totals, &Steps, &Stretches})
      Each->write();
    // The column is not drawn. It brings the warnings about the steps' times.
    show(jobPage(10),
         Block("path", "Critical path")
             .listing("why")
             .set("columns",
                  describe({{"Time", Cell::Duration, "duration_ns"}})));
  }

  CriticalPaths Paths{nullptr,
                      [this](std::unique_ptr<Path> &Found) { add(*Found); }};
  Store Totals{Stored,
               "path totals",
               {"process job " +
                    llvm::join(std::vector<llvm::StringRef>(
                                   StepKindNames.begin(), StepKindNames.end()),
                               " "),
                2}};
  Store Steps{
      Stored,
      "path steps",
      {"process job start duration_ns count kind task site what compiled_by",
       2}};
  Store Stretches{
      Stored, "path stretches", {"process job start length kind site", 2}};
};

const Registered<PartEntry> Entry({"critical paths", makePart<PathsPart>});

} // namespace
} // namespace tasktrail::report
