// Each stage's totals, and the distribution of its slices' run times.

#include "analysis/StageSum.h"
#include "report/sections/Part.h"
#include <cmath>

namespace tasktrail::report {
namespace {

/// Each process has buckets of its own, so all are moved to one scale, with two
/// buckets to a doubling.
Value histogramOf(const StageSum &Sum) {
  std::map<int, uint64_t> Slices;
  for (const StageSum::Bucket &Each : Sum.Histogram) {
    double Middle = (double(Each.LowNs) + double(Each.HighNs)) / 2;
    Slices[int(2 * std::log2(std::max(Middle, 1.0)))] += Each.Slices;
  }
  auto Floor = [](int Step) { return std::round(std::exp2(Step / 2.0)); };
  Value::List Buckets;
  for (auto [Step, Count] : Slices)
    Buckets.emplace_back(Value::List{Floor(Step), Floor(Step + 1), Count});
  return Buckets;
}

class StagesPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "stages"; }

  void start(ParserContext &Context) override {
    Context.on<records::StageTotals>([this](const records::StageTotals &Share) {
      Sums[stageName(Share.In)].add(Share);
    });
  }

private:
  void present() override {
    TableBuilder Table({{"Stage", Cell::Text, "", addressOf("Tasks", "stage=")},
                        {"Spawned", Cell::Count},
                        {"Started", Cell::Count},
                        {"Profiled", Cell::Count},
                        {"Run", Cell::Duration},
                        {"Compile", Cell::Duration},
                        {"p50", Cell::Duration},
                        {"p99", Cell::Duration},
                        {"Max", Cell::Duration},
                        {"Slices by run time", Cell::Histogram}});
    for (const auto &[Name, Sum] : Sums) {
      Table.add({Name, Sum.Spawned, Sum.Started, Sum.Profiled, Sum.RunNs,
                 Sum.CompileNs, Sum.percentile(0.5), Sum.percentile(0.99),
                 Sum.MaxNs, histogramOf(Sum)});
    }
    if (Table.size())
      show({"Stages", 40},
           Table.take("").sortedBy("Run").about(
               "Totals cover every task, logged or not. Percentiles are "
               "approximate, and over slices."));
  }

  std::map<std::string_view, StageSum> Sums;
};

const Registered<PartEntry> Entry({"stages", makePart<StagesPart>});

} // namespace
} // namespace tasktrail::report
