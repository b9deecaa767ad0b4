// The reader finds the jobs and their stacks. This only puts them in rows.

#include "analysis/Stuck.h"
#include "analysis/Display.h"
#include "reader/CutShort.h"
#include "llvm/ADT/STLExtras.h"

using namespace tasktrail;
using records::UnfinishedJob;
using Step = UnfinishedJob::Step;

constexpr size_t JobsInSummary = 4;

Value tasktrail::timeSoFar(const records::Process &Of, uint64_t Nanoseconds) {
  if (Of.isEndKnown())
    return Nanoseconds;
  return "at least " + displayDuration(int64_t(Nanoseconds));
}

static Value ageOf(const UnfinishedJob &Of) {
  return timeSoFar(*Of.Proc, Of.AgeNs);
}

static uint64_t greatestAgeOf(const UnfinishedJob &Of) {
  return Of.Proc->isEndKnown()
             ? Of.AgeNs
             : latestEndOf(*Of.Proc, Of.TimeNs + Of.AgeNs) - Of.TimeNs;
}

static Value groupOf(const UnfinishedJob &Of) {
  return Of.Job ? records::unlessEmpty(Of.Job->Group) : std::nullopt;
}

/// As in "main.cpp:12 in serve: wait (std::future::get)".
static Value describe(const Step &Each) {
  std::string Text = displaySite(*Each.At) + ": " + std::string(Each.What);
  return Each.Name.empty() ? Text : Text + " (" + std::string(Each.Name) + ")";
}

template <class Function> static auto eachStep(Function Get) {
  return [Get](const UnfinishedJob &Of) {
    Value::List Values;
    for (const Step &Each : Of.Steps)
      Values.emplace_back(std::invoke(Get, Each));
    return Values;
  };
}

namespace {

class Stuck final : public Listing<UnfinishedJob> {
public:
  Stuck(ListingOptions Options, StuckSearch &Search)
      : Listing("stuck", std::move(Options)), Search(Search) {
    constexpr auto Scripts = Audience::Scripts, People = Audience::People;
    field("job", &UnfinishedJob::Job);
    field("id", &UnfinishedJob::Task);
    field("group", groupOf, Scripts);
    field("state", [](const UnfinishedJob &Of) { return stateName(Of.State); });
    // The first field of a name is sorted by, and is shown if it has a unit.
    field("age_ns", &UnfinishedJob::AgeNs,
          this->Options.ForPeople ? Unit::None : Unit::Nanoseconds, Scripts);
    field("age_ns", ageOf, Unit::Nanoseconds, People);
    field(
        "at_least",
        [](const UnfinishedJob &Of) { return !Of.Proc->isEndKnown(); },
        Scripts);
    processFields();
    field("stack", eachStep(&Step::At), Scripts);
    field("stack_kinds", eachStep(&Step::What), Scripts);
    field("stack", eachStep(describe), People);
  }

private:
  void subscribe(ParserContext &Context) override {
    if (Search.OnlyLive)
      Context.on<records::Process>([this](const records::Process &Given) {
        Search.AnyLive |= Given.Live;
      });
    Context.on<UnfinishedJob>([this](const UnfinishedJob &Given) {
      if (Search.OnlyLive && !Given.Proc->Live)
        return;
      if (greatestAgeOf(Given) < Search.OlderThanNs) {
        Search.YoungAtDeath += !Given.Proc->Ended && !Given.Proc->Live;
        return;
      }
      Search.AnyOfUnknownAge |= Given.AgeNs < Search.OlderThanNs;
      add(Given);
      if (Given.State == records::WorkState::Pending)
        Search.AnyPending = true;
    });
  }

  StuckSearch &Search;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listStuck(ListingOptions Options,
                                                  StuckSearch &Search) {
  if (Options.Sort.empty() || Options.Sort == "age")
    Options.Sort = "age_ns";
  return std::make_unique<Stuck>(std::move(Options), Search);
}

void OldestUnfinished::add(const UnfinishedJob &Given) {
  if (!Given.Job)
    return;
  ++Count;
  auto Place = llvm::partition_point(
      Oldest, [&](const Kept &Each) { return Each.AgeNs >= Given.AgeNs; });
  if (size_t(Place - Oldest.begin()) == JobsInSummary)
    return;
  const Step *Innermost = Given.Steps.empty() ? nullptr : Given.Steps.data();
  Oldest.insert(Place,
                {Given.AgeNs,
                 Value::Map{{"job", Given.Job},
                            {"id", Given.Task},
                            {"group", groupOf(Given)},
                            {"state", stateName(Given.State)},
                            {"age_ns", Given.AgeNs},
                            {"pid", Given.Proc->Pid},
                            {"site", Innermost ? Innermost->At : nullptr}},
                 {Given.Job, stateName(Given.State), ageOf(Given),
                  Innermost ? describe(*Innermost) : Value()}});
  if (Oldest.size() > JobsInSummary)
    Oldest.pop_back();
}

Value OldestUnfinished::forScripts() const {
  Value::List Jobs;
  for (const Kept &Each : Oldest)
    Jobs.push_back(Each.Fields);
  return Value::Map{{"count", Count}, {"oldest", std::move(Jobs)}};
}

Section OldestUnfinished::forPeople() const {
  Table Jobs{
      "unfinished",
      {{"job"}, {"state"}, {"age_ns", Column::Unit::Nanoseconds}, {"at"}}};
  for (const Kept &Each : Oldest)
    Jobs.Rows.push_back(Each.Cells);
  return {"",
          displayCount(int64_t(Count)) +
              (Count == 1 ? " job is" : " jobs are") +
              " unfinished; `tasktrail stuck --older-than=0s` shows more:",
          {std::move(Jobs)}};
}
