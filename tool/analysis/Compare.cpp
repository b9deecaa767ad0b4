// Two runs of one program differ in two ways. Their jobs are samples, so each
// median is only known within bounds. And the machine may have been busier in
// one, which delays most jobs, but leaves the quickest nearly as they were. A
// regression is growth that neither explains.

#include "analysis/Compare.h"
#include <cmath>

using namespace tasktrail;

namespace {

enum class Verdict : uint8_t { Same, MayBeNoise, Regressed };

struct Row {
  std::optional<JobGroup> Old, New;
  Verdict Wall = Verdict::Same, Compile = Verdict::Same;

  bool regressed() const {
    return std::max(Wall, Compile) == Verdict::Regressed;
  }
  Value remark() const {
    if (!Old || !New)
      return Old ? "gone" : "new";
    if (regressed())
      return Wall != Verdict::Regressed      ? "compiles longer"
             : Compile != Verdict::Regressed ? "slower"
                                             : "slower, compiles longer";
    return std::max(Wall, Compile) == Verdict::MayBeNoise ? "may be noise"
                                                          : Value();
  }
};

Verdict judge(const Spread &Old, const Spread &New, uint64_t Count,
              double Limit) {
  // Caches and clock speeds move a short job by this much from run to run.
  constexpr uint64_t JitterNs = 50'000;
  // A few jobs do not show how much they vary, so they must grow far more.
  constexpr uint64_t FewJobs = 5, JitterOfFewNs = 20'000'000;
  auto Grew = [](uint64_t From, uint64_t To, double By, uint64_t LeastNs) {
    return double(To) > double(From) * (1 + By) && To > From + LeastNs;
  };
  if (!Grew(Old.P50, New.P50, Limit, 0))
    return Verdict::Same;
  bool IsSure =
      Count < FewJobs
          ? Grew(Old.MedianAtMost, New.MedianAtLeast, Limit + 1, JitterOfFewNs)
          : Grew(Old.MedianAtMost, New.MedianAtLeast, Limit, JitterNs);
  // Where some jobs compile nothing, the quickest say nothing about load.
  if (!Old.P50 || !New.P10)
    return IsSure ? Verdict::Regressed : Verdict::MayBeNoise;
  double Growth = double(New.P50) / double(Old.P50) - 1;
  bool QuickestToo =
      Grew(Old.P10, New.P10, std::max(Limit / 2, std::min(Growth / 4, 1.0)),
           JitterNs / 2);
  return IsSure && QuickestToo ? Verdict::Regressed : Verdict::MayBeNoise;
}

/// The time of a job that failed or is unfinished is not that of its work.
bool differInOutcomes(const JobGroup &Old, const JobGroup &New) {
  constexpr double MostShare = 0.1;
  auto Differ = [&](uint64_t JobGroup::*Jobs) {
    return std::abs(double(Old.*Jobs) / double(Old.Count) -
                    double(New.*Jobs) / double(New.Count)) > MostShare;
  };
  return Differ(&JobGroup::Failed) || Differ(&JobGroup::Unfinished);
}

class Comparison final : public Listing<Row> {
public:
  Comparison(ListingOptions Given, Baseline &Old)
      : Listing("compare", std::move(Given)), Old(Old) {
    // People are shown only the first rows, which must have the regressions.
    if (Options.Sort.empty() && Options.ForPeople)
      Options.Sort = "change";
    constexpr auto Time = Unit::Nanoseconds;
    constexpr auto All = Audience::All, Scripts = Audience::Scripts;
    field("group",
          [](const Row &Of) { return (Of.Old ? Of.Old : Of.New)->Key; });
    pair(
        "count", [](const JobGroup &Of) { return Of.Count; }, Unit::Count, All);
    rarePair("failed", &JobGroup::Failed);
    rarePair("unfinished", &JobGroup::Unfinished);
    pair("p50_ns", [](const JobGroup &Of) { return Of.Wall.P50; }, Time, All);
    field(
        "change",
        [](const Row &Of) {
          return Of.Old && Of.New && Of.Old->Wall.P50
                     ? Value(double(Of.New->Wall.P50) /
                                 double(Of.Old->Wall.P50) -
                             1)
                     : Value();
        },
        Unit::Share);
    pair("p99_ns", [](const JobGroup &Of) { return Of.Wall.P99; }, Time, All);
    pair(
        "compile_ns", [](const JobGroup &Of) { return Of.CompileNs; }, Time,
        All);
    pair(
        "compile_p50_ns", [](const JobGroup &Of) { return Of.Compile.P50; },
        Time, Scripts);
    field("regressed", &Row::regressed, Scripts);
    field("verdict", &Row::remark);
    lowerBounds({"old_p50_ns", "old_p99_ns"},
                [](const Row &Of) { return Of.Old && Of.Old->CutShort; });
    lowerBounds({"new_p50_ns", "new_p99_ns"},
                [](const Row &Of) { return Of.New && Of.New->CutShort; });
  }

private:
  void pair(const std::string &Title, uint64_t (*Get)(const JobGroup &),
            Unit In, Audience For) {
    for (auto Run : {&Row::Old, &Row::New})
      field((Run == &Row::Old ? "old_" : "new_") + Title,
            [=](const Row &Of) {
              return Of.*Run             ? Value(Get(*(Of.*Run)))
                     : In == Unit::Count ? Value(0)
                                         : Value();
            },
            In, For);
  }

  /// Text leaves a column out if it is 0 throughout.
  void rarePair(const std::string &Title, uint64_t JobGroup::*Member) {
    for (auto Run : {&Row::Old, &Row::New})
      field((Run == &Row::Old ? "old_" : "new_") + Title,
            [this, Run, Member](const Row &Of) {
              uint64_t Count = Of.*Run ? (*(Of.*Run)).*Member : 0;
              return Count || !Options.ForPeople ? Count : Value();
            },
            Unit::Count);
  }

  void subscribe(ParserContext &Context) override {
    Context.on<records::Job>(
        [this](const records::Job &Given) { New.add(Given); });
  }

  void complete() override {
    std::optional<JobGroup> Before = Old.Groups.next(), After = New.next();
    while (Before || After) {
      int Order = !Before ? 1 : !After ? -1 : Before->Key.compare(After->Key);
      Row Both;
      if (Order <= 0)
        Both.Old = std::exchange(Before, Old.Groups.next());
      if (Order >= 0)
        Both.New = std::exchange(After, New.next());
      if (!Order) {
        uint64_t Count = std::min(Both.Old->Count, Both.New->Count);
        Both.Wall = judge(Both.Old->Wall, Both.New->Wall, Count, Old.Limit);
        Both.Compile =
            judge(Both.Old->Compile, Both.New->Compile, Count, Old.Limit);
        ++Old.Shared;
        Old.CutShort += differInOutcomes(*Both.Old, *Both.New);
        Old.Regressed += Both.regressed();
      }
      add(Both, /*Pinned=*/Both.regressed());
    }
  }

  Baseline &Old;
  JobGroups New{JobKey::Group};
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listComparison(ListingOptions Options,
                                                       Baseline &Old) {
  return std::make_unique<Comparison>(std::move(Options), Old);
}
