// One sort, by key and then by time, gives every group's percentiles. A job is
// in it once for its wall time and, if it compiled, once for its compile time.

#include "analysis/JobGroups.h"
#include "support/Excess.h"
#include <cmath>

using namespace tasktrail;

namespace {

struct Figures {
  uint64_t RunNs;
  records::Id Task;
  bool Failed, Unfinished, CutShort;
};

class GroupListing final : public Listing<JobGroup> {
public:
  GroupListing(ListingOptions Given, JobKey By)
      : Listing("jobs", std::move(Given)), Groups(By) {
    if (Options.Sort.empty())
      Options.Sort = "p99_ns";
    field(By == JobKey::Group ? "group" : "name", &JobGroup::Key);
    field("count", &JobGroup::Count, Unit::Count);
    rareField("failed", &JobGroup::Failed);
    rareField("unfinished", &JobGroup::Unfinished);
    wallField("p50_ns", &Spread::P50);
    wallField("p90_ns", &Spread::P90);
    wallField("p99_ns", &Spread::P99);
    wallField("max_ns", &Spread::Max);
    field("run_ns", &JobGroup::RunNs, Unit::Nanoseconds);
    field("compile_ns", &JobGroup::CompileNs, Unit::Nanoseconds);
    field("slowest", &JobGroup::Slowest);
    lowerBounds({"p50_ns", "p90_ns", "p99_ns", "max_ns", "run_ns"},
                &JobGroup::CutShort);
  }

private:
  /// Text leaves it out if it is 0 throughout.
  void rareField(const char *Title, uint64_t JobGroup::*Member) {
    field(
        Title,
        [this, Member](const JobGroup &Of) {
          return Of.*Member || !Options.ForPeople ? Of.*Member : Value();
        },
        Unit::Count);
  }
  void wallField(const char *Title, uint64_t Spread::*Member) {
    field(
        Title, [Member](const JobGroup &Of) { return Of.Wall.*Member; },
        Unit::Nanoseconds);
  }
  void subscribe(ParserContext &Context) override {
    Context.on<records::Job>(
        [this](const records::Job &Given) { Groups.add(Given); });
  }
  void complete() override {
    while (std::optional<JobGroup> Next = Groups.next())
      add(*Next);
  }

  JobGroups Groups;
};

} // namespace

/// Of Count times, the first Zeros of which are not in Sorted.
static Spread spreadOf(SpillVector<uint64_t> &Sorted, uint64_t Count,
                       uint64_t Zeros) {
  auto At = [&](uint64_t Rank) {
    return Rank < Zeros ? 0 : Sorted.get(Rank - Zeros);
  };
  // The median's rank is binomial, and this is three standard deviations.
  uint64_t Middle = Count / 2;
  auto Doubt = uint64_t(std::ceil(1.5 * std::sqrt(double(Count))));
  return {At(Count / 10),
          At(Middle),
          At(Count * 9 / 10),
          At(Count * 99 / 100),
          At(Count - 1),
          At(excess(Middle, Doubt)),
          At(std::min(Count - 1, Middle + Doubt))};
}

void JobGroups::add(const records::Job &Added) {
  std::string_view Text =
      By == JobKey::Group ? Added.Record::Job->Group : Added.name();
  bool Unfinished = Added.State != records::WorkState::Done;
  Sorted.add(Key.clear().keyText(Text).keyNumber(Added.WallNs),
             Packed.clear().raw(Figures{Added.RunNs, Added.Task, Added.Failed,
                                        Unfinished, isCutShort(Added)}));
  if (Added.CompileNs)
    Sorted.add(Key.clear().keyText(Text).keyNumber(Added.CompileNs));
}

std::optional<JobGroup> JobGroups::next() {
  if (!std::exchange(Reading, true))
    Unread = Sorted.next();
  if (!Unread)
    return std::nullopt;
  JobGroup Group;
  Group.Key = Unpacker(Unread->Key).keyText();
  std::string_view Prefix = Key.clear().keyText(Group.Key);
  uint64_t Compiling = 0;
  for (; Unread && Unread->Key.substr(0, Prefix.size()) == Prefix;
       Unread = Sorted.next()) {
    uint64_t Ns = Unpacker(Unread->Key.substr(Prefix.size())).keyNumber();
    if (Unread->Value.empty()) {
      CompileNs.set(Compiling++, Ns);
      Group.CompileNs += Ns;
      continue;
    }
    auto Job = Unpacker(Unread->Value).raw<Figures>();
    WallNs.set(Group.Count++, Ns);
    Group.Failed += Job.Failed;
    Group.Unfinished += Job.Unfinished;
    Group.CutShort |= Job.CutShort;
    Group.RunNs += Job.RunNs;
    Group.Slowest = Job.Task;
  }
  Group.Wall = spreadOf(WallNs, Group.Count, 0);
  Group.Compile = spreadOf(CompileNs, Group.Count, Group.Count - Compiling);
  return Group;
}

std::unique_ptr<ListingBase> tasktrail::listJobGroups(ListingOptions Options,
                                                      JobKey By) {
  return std::make_unique<GroupListing>(std::move(Options), By);
}
