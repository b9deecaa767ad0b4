// The wall times of each group of jobs: the figures of `tasktrail jobs
// --by=group`, and a distribution in which each bar leads to its slowest job.

#include "analysis/JobGroups.h"
#include "report/sections/Histogram.h"
#include "report/sections/Part.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostRows = 2000;
/// A group may be a user's text, so there may be as many as there are jobs.
constexpr size_t MostDistributions = 20000;

class LatencyPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "latency"; }

  void start(ParserContext &Context) override {
    Context.on<records::Job>([this](const records::Job &Job) {
      std::string_view Group = Job.Record::Job->Group;
      AnyCutShort |= isCutShort(Job);
      if (Distributions.size() < MostDistributions ||
          Distributions.contains(Group))
        Distributions[Group].add(Job.WallNs, 1, Job.Task);
    });
    follow(Context, listJobGroups({}, JobKey::Group),
           [this](const ListedRow &Group) { add(Group); });
  }

private:
  void add(const ListedRow &Group) {
    if (++Groups > MostRows)
      return;
    std::string_view Name = Group.text("group"),
                     Slowest = Group.text("slowest");
    Table.add({link(Name.empty() ? "(no group)" : Name,
                    addressOf("Jobs", "group=" + std::string(Name)) +
                        "&q.sort=-Wall"),
               Group["count"], Group["failed"], Group["p50_ns"],
               Group["p90_ns"], Group["p99_ns"], Group["max_ns"],
               link(Slowest, addressOf("Jobs") + "/" + std::string(Slowest)),
               Distributions.lookup(Name).bars()});
  }

  void present() override {
    std::string About =
        "Whole jobs, by group. A group leads to its jobs, slowest "
        "first, and a bar to the slowest job in it.";
    if (AnyCutShort)
      About +=
          " The log does not say when its process ended, so the times of a "
          "group with unfinished jobs are lower bounds.";
    if (Groups)
      show({"Latency", 11},
           Table.take("").listing("jobs").sortedBy("p99").about(About).showing(
               MostRows, Groups, "groups",
               "the first that `tasktrail jobs --by=group` lists"));
  }

  llvm::StringMap<Histogram> Distributions;
  TableBuilder Table{{{"Group"},
                      {"Jobs", Cell::Count, "count"},
                      {"Failed", Cell::Count, "failed"},
                      {"p50", Cell::Duration, "p50_ns"},
                      {"p90", Cell::Duration, "p90_ns"},
                      {"p99", Cell::Duration, "p99_ns"},
                      {"Max", Cell::Duration, "max_ns"},
                      {"Slowest"},
                      {"Jobs by wall time", Cell::Histogram}}};
  uint64_t Groups = 0;
  bool AnyCutShort = false;
};

const Registered<PartEntry> Entry({"latency", makePart<LatencyPart>});

} // namespace
} // namespace tasktrail::report
