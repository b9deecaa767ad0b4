// Scripts get every step. People get the few that matter, summed by site.

#include "analysis/Why.h"
#include "analysis/Display.h"
#include "analysis/path/CriticalPaths.h"
#include "support/Excess.h"

using namespace tasktrail;

namespace {

struct Row : StepSum {
  const records::Process *Proc = nullptr;
};

class Why final : public Listing<Row> {
public:
  Why(ListingOptions Options, WhyQuery &Query)
      : Listing("why", std::move(Options)), Query(Query),
        Paths([this](const records::JobRef &Job) { return isTarget(Job); },
              [this](std::unique_ptr<Path> &Walked) {
                if (Walked->Job == this->Query.Listed)
                  Found = std::move(Walked);
              }) {
    constexpr auto Time = Unit::Nanoseconds;
    constexpr auto People = Audience::People, Scripts = Audience::Scripts;
    field(
        "at_ns", [this](const Row &Of) { return Of.StartNs - StartNs; }, Time,
        People);
    field("kind", [](const Row &Of) { return StepKindNames[size_t(Of.Kind)]; });
    field("task", [](const Row &Of) { return unpackId(Of.Task); });
    field("stage", &Row::In, Scripts);
    field("site", &Row::At, Scripts);
    field("start_ns", &Row::StartNs, Time, Scripts);
    field("duration_ns", &Row::DurationNs, Time);
    field(
        "share",
        [this](const Row &Of) {
          return double(Of.DurationNs) / double(WallNs);
        },
        Unit::Share, People);
    field(
        "steps",
        [](const Row &Of) { return Of.Count > 1 ? Of.Count : Value(); },
        Unit::Count, People);
    field("site", &Row::At, People);
    field("what", [this](const Row &Of) {
      return Value(records::unlessEmpty(Found->note(Of).What));
    });
    field("compiled_by", [this](const Row &Of) {
      return Of.Kind == StepKind::CompileWait
                 ? Value(records::unlessEmpty(Found->note(Of).Job))
                 : Value();
    });
    if (!this->Options.ForPeople)
      processFields();
  }

private:
  bool isTarget(const records::JobRef &Job) const {
    return Job.Name == Query.Target ||
           (Query.Target[0] == 't' && Job.Task.str() == Query.Target);
  }

  void subscribe(ParserContext &Given) override {
    Context = &Given;
    Given.on<records::Job>(
        [this](const records::Job &Each) { consider(Each); });
    Given.on<records::UnfinishedJob>(
        [this](const records::UnfinishedJob &Each) {
          Query.IsUnfinished |= Each.Job && isTarget(*Each.Job);
        });
    // The job may have waited for a compile that is not selected.
    onWholeLog<records::Compile>(Given, [](const records::Compile &) {});
    Paths.subscribe(Given);
  }

  void consider(const records::Job &Given) {
    if (!isTarget(*Given.Record::Job)) {
      if (!Query.Matches)
        Query.Close.consider(Given.name());
      return;
    }
    if (Query.Matches++ && Given.WallNs <= WallNs)
      return;
    Query.Listed = Given.Record::Job->Task;
    StartNs = Given.TimeNs;
    WallNs = Given.WallNs;
    RunNs = Given.RunNs;
    Query.OverwrittenNs = excess(Given.Proc->OverwrittenNs, Given.TimeNs);
    Title = std::string(Given.name()) + " (" + Query.Listed.str() + ") ";
    if (Given.State == records::WorkState::Done ||
        Given.State == records::WorkState::Pending)
      Title += "took ";
    else
      Title += "is " + std::string(stateName(Given.State)) + " after " +
               (isCutShort(Given) ? "at least " : "");
    Title += displayDuration(int64_t(WallNs));
  }

  void complete() override {
    constexpr size_t StepsForPeople = 12;
    constexpr uint64_t LeastForeignNs = 1'000'000;
    Paths.finish();
    if (!Found)
      return;
    Query.Totals = Found->totalsText();
    uint64_t PathRunNs = Found->TotalNs[size_t(StepKind::Run)];
    if (PathRunNs > RunNs + std::max(WallNs / 20, LeastForeignNs))
      Query.ForeignNs = PathRunNs - RunNs;
    if (Options.ForPeople)
      Context->emit(Section{"", terminalSafe(Title)});
    if (Options.ForPeople && !Query.EveryStep) {
      for (const StepSum &Sum : Found->mainSteps(StepsForPeople))
        add({Sum, Found->Proc});
      return;
    }
    for (uint64_t Index = 0; Index != Found->size(); ++Index)
      add({{(*Found)[Index], 1}, Found->Proc});
  }

  WhyQuery &Query;
  CriticalPaths Paths;
  ParserContext *Context = nullptr;
  std::unique_ptr<Path> Found;
  std::string Title;
  uint64_t StartNs = 0, WallNs = 0, RunNs = 0;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listWhy(ListingOptions Options,
                                                WhyQuery &Query) {
  return std::make_unique<Why>(std::move(Options), Query);
}
