// The report's timeline by thread.
//
// Only the longest spans are kept. A slice that is not adds its run time to its
// thread's bins, which double in width as the log goes on, so the page shows
// where the thread was busy in a size that does not depend on the log's.

#include "analysis/stacks/SpawnPaths.h"
#include "reader/torch/Records.h"
#include "report/sections/Highest.h"
#include "report/sections/Part.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace llvm;

namespace tasktrail::report {
namespace {

constexpr size_t MostSlices = 15000, MostOtherSpans = 5000, MostLanes = 128;
constexpr uint64_t MostBins = 1024;

/// In the order in which spans of equal times nest.
enum class SpanKind : uint8_t { Job, Task, Compile, Wait, Phase };
constexpr const char *KindNames[] = {"job", "task", "compile", "wait", "phase"};

struct Span {
  uint32_t Lane;
  SpanKind Kind;
  /// Unix time, since processes share the axis.
  uint64_t StartNs;
  uint64_t WallNs, RunNs;
  const records::JobRef *Job;
  std::string Name = {};
};

struct Lane {
  const records::Process *Proc = nullptr;
  uint32_t Thread = 0;
  uint64_t TotalNs = 0;
  /// The run time of slices that were left out, by time >> BinShift.
  std::map<uint64_t, uint64_t> Bins = {};
  std::vector<Span> Spans = {};
};

class TimelinePart final : public Part {
public:
  std::string name() const override { return "timeline"; }

  void start(ParserContext &Context) override {
    Context.on<records::Slice>([this](const records::Slice &Slice) {
      const records::Task *Task = Slice.Owner;
      bool IsJob = Task && Task->isJob();
      Span Added = spanOf(Slice, Slice.Thread, Slice.WallNs,
                          IsJob ? SpanKind::Job : SpanKind::Task);
      Added.RunNs = Slice.RunNs;
      offer(Slices, std::move(Added), sliceName(Slice));
    });
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      offer(Others,
            spanOf(Compile, Compile.Thread, Compile.SpanNs, SpanKind::Compile),
            Compile.Label.value_or(Compile.Engine));
    });
    Context.on<records::CompileWait>([this](records::CompileWait Wait) {
      Wait.TimeNs -= std::min(Wait.TimeNs, Wait.WaitNs);
      offer(Others, spanOf(Wait, Wait.Thread, Wait.WaitNs, SpanKind::Wait),
            "for a compile");
    });
    Context.on<torch::Phase>([this](const torch::Phase &Phase) {
      offer(Others, spanOf(Phase, Phase.Thread, Phase.WallNs, SpanKind::Phase),
            Phase.Name);
    });
  }

private:
  Span spanOf(const records::Record &At, uint32_t Thread, uint64_t WallNs,
              SpanKind Kind) {
    auto [Known, IsNew] =
        LaneNumbers.try_emplace({At.Proc, Thread}, Lanes.size());
    if (IsNew)
      Lanes.push_back({At.Proc, Thread});
    Lanes[Known->second].TotalNs += WallNs;
    uint64_t StartNs = At.Proc->StartUnixNs + At.TimeNs;
    FirstNs = std::min(FirstNs, At.Proc->StartUnixNs);
    LastNs = std::max(LastNs, StartNs + WallNs);
    while ((LastNs - FirstNs) >> BinShift > MostBins)
      widenBins();
    return {Known->second, Kind, StartNs, WallNs, 0, At.Job};
  }

  void offer(Highest<Span> &Kept, Span Added, std::string_view Name) {
    ++SpanCount;
    uint64_t Score = Added.WallNs;
    if (!Kept.admits(Score))
      return addToBins(Added);
    Added.Name = excerpt(Name, 100);
    if (std::optional<Span> Dropped = Kept.add(Score, std::move(Added)))
      addToBins(*Dropped);
  }

  void addToBins(const Span &Dropped) {
    if (!Dropped.RunNs || !Dropped.WallNs)
      return;
    double Share = double(Dropped.RunNs) / double(Dropped.WallNs);
    uint64_t EndNs = Dropped.StartNs + Dropped.WallNs;
    for (uint64_t From = Dropped.StartNs; From < EndNs;) {
      uint64_t Bin = From >> BinShift;
      uint64_t Size = std::min(EndNs - From, ((Bin + 1) << BinShift) - From);
      Lanes[Dropped.Lane].Bins[Bin] += uint64_t(double(Size) * Share);
      From += Size;
    }
  }

  void widenBins() {
    ++BinShift;
    for (Lane &Each : Lanes)
      for (auto [Bin, BusyNs] : std::exchange(Each.Bins, {}))
        Each.Bins[Bin / 2] += BusyNs;
  }

  size_t numberOf(std::string_view Name) {
    auto [Known, IsNew] = NameNumbers.try_emplace(Name, Names.size());
    if (IsNew)
      Names.emplace_back(Name);
    return Known->second;
  }

  Value describe(Lane &Shown, bool NameProcess) {
    llvm::sort(Shown.Spans, [](const Span &A, const Span &B) {
      return std::tie(A.StartNs, B.WallNs, A.Kind, A.Name) <
             std::tie(B.StartNs, A.WallNs, B.Kind, B.Name);
    });
    Value::List Spans, Busy;
    for (const Span &Each : Shown.Spans)
      Spans.emplace_back(Value::List{
          Each.StartNs - FirstNs, Each.WallNs,
          numberOf(KindNames[unsigned(Each.Kind)]), numberOf(Each.Name),
          Each.Job ? Value(numberOf(excerpt(Each.Job->Name, 100))) : Value()});
    for (auto [Bin, BusyNs] : Shown.Bins)
      Busy.emplace_back(
          Value::List{int64_t((Bin << BinShift) - FirstNs),
                      std::min<uint64_t>(100, (100 * BusyNs) >> BinShift)});
    return Value::Map{
        {"name", (NameProcess ? processName(*Shown.Proc) + " · " : "") +
                     "thread " + std::to_string(Shown.Thread)},
        {"spans", std::move(Spans)},
        {"busy", std::move(Busy)}};
  }

  void present() override {
    if (Lanes.empty())
      return;
    for (Highest<Span> *Kept : {&Slices, &Others})
      for (Span &Each : Kept->take())
        Lanes[Each.Lane].Spans.push_back(std::move(Each));
    Highest<Lane *> Busiest(MostLanes);
    for (Lane &Each : Lanes)
      if (Busiest.admits(Each.TotalNs))
        Busiest.add(Each.TotalNs, &Each);
    std::vector<Lane *> Shown = Busiest.take();
    llvm::sort(Shown, [](const Lane *A, const Lane *B) {
      return std::tie(A->Proc->Index, A->Thread) <
             std::tie(B->Proc->Index, B->Thread);
    });

    Value::List Described;
    uint64_t ShownSpans = 0;
    for (Lane *Each : Shown) {
      Described.push_back(
          describe(*Each, Lanes.front().Proc != Lanes.back().Proc));
      ShownSpans += Each->Spans.size();
    }
    std::string Rest = "the longest";
    if (Shown.size() < Lanes.size())
      Rest += ", on the " + std::to_string(Shown.size()) + " busiest of " +
              counted(Lanes.size(), "thread");
    show({"Timeline", 30},
         Block("timeline", "")
             .set("duration", std::max<uint64_t>(LastNs - FirstNs, 1))
             .set("bin", uint64_t(1) << BinShift)
             .set("lanes", std::move(Described))
             .set("names", std::move(Names))
             .showing(ShownSpans, SpanCount, "spans",
                      Rest + ". A strip under a lane shows how busy shorter "
                             "ones kept it; `tasktrail export --to=perfetto` "
                             "has them all"));
  }

  std::vector<Lane> Lanes;
  DenseMap<std::pair<const void *, uint64_t>, uint32_t> LaneNumbers;
  Highest<Span> Slices{MostSlices}, Others{MostOtherSpans};
  uint64_t SpanCount = 0, FirstNs = UINT64_MAX, LastNs = 0;
  unsigned BinShift = 10;
  Value::List Names;
  StringMap<size_t> NameNumbers;
};

const Registered<PartEntry> Entry({"timeline", makePart<TimelinePart>});

} // namespace
} // namespace tasktrail::report
