// Merges stages by name, and compares the ranks' run times.

#include "analysis/Stages.h"
#include "analysis/Skew.h"
#include "analysis/StageSum.h"
#include "analysis/WorkerStages.h"
#include <set>

using namespace tasktrail;

namespace {

struct Row : StageSum, RankSkew {};

class Stages final : public Listing<Row> {
public:
  explicit Stages(ListingOptions Given) : Listing("stages", std::move(Given)) {
    if (Options.Sort.empty())
      Options.Sort = "run_ns";
    constexpr Unit Time = Unit::Nanoseconds;
    field("stage", [](const Row &Of) { return stageName(Of.In); });
    field("spawned", &Row::Spawned, Unit::Count);
    field("started", &Row::Started, Unit::Count);
    field("profiled", &Row::Profiled, Unit::Count);
    field("run_ns", &Row::RunNs, Time);
    field("compile_ns", &Row::CompileNs, Time);
    field("p50_ns", [](const Row &Of) { return Of.percentile(0.5); }, Time);
    field("p99_ns", [](const Row &Of) { return Of.percentile(0.99); }, Time);
    field("max_ns", [](const Row &Of) { return Of.percentile(1); }, Time);
    field("skew", &Row::Skew);
    field("slowest_rank", &Row::SlowestRank);
    field("min_rank_run_ns", &Row::MinRankNs, Time, Audience::Scripts);
    field("max_rank_run_ns", &Row::MaxRankNs, Time, Audience::Scripts);
  }

private:
  void subscribe(ParserContext &Context) override {
    // This assembles every task, which a log of one process is spared.
    if (Options.Merged)
      Workers.start(Context);
    Context.on<records::Process>([this](const records::Process &Given) {
      if (Given.Rank)
        Ranks.insert(*Given.Rank);
    });
    Context.on<records::StageTotals>([this](const records::StageTotals &Given) {
      if (Given.In || Given.Started || Given.RunNs || Given.CompileNs)
        Sums[{!Given.In, stageName(Given.In)}].add(Given);
    });
  }

  void complete() override {
    for (const auto &[Key, Sum] : Sums)
      add({Sum, Workers.contains(Key.second)
                    ? RankSkew()
                    : compareRanks(Ranks, Sum.RunNsByRank)});
  }

  std::set<int> Ranks;
  WorkerStages Workers;
  /// By whether it is the unattributed, and by name.
  std::map<std::pair<bool, std::string_view>, StageSum> Sums;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listStages(ListingOptions Options) {
  return std::make_unique<Stages>(std::move(Options));
}
