// Samples are summed by stack, and each stack is named once, at the end.

#include "analysis/Profile.h"
#include "analysis/Display.h"
#include "analysis/StageSum.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

using namespace llvm;
using namespace tasktrail;

namespace {

struct Weight {
  uint64_t Samples = 0, CpuNs = 0;
};

struct StageSamples {
  uint64_t CpuNs = 0;
  MapVector<const records::Stack *, Weight> Stacks;
};

struct Row {
  std::string_view Stage;
  std::string Function;
  /// The frame with the most time of its own.
  const records::Site *At = nullptr;
  uint64_t HottestNs = 0;
  uint64_t Samples = 0, SelfNs = 0, TotalNs = 0, StageNs = 0;
};

std::vector<Row> functionsOf(std::string_view Stage,
                             const StageSamples &Given) {
  std::map<std::string, Row> Functions;
  for (const auto &[Stack, Taken] : Given.Stacks) {
    // A recursive function counts once in a sample.
    SmallPtrSet<Row *, 32> Counted;
    for (const records::Site &Frame : Stack->frames()) {
      Row &Of = Functions[functionOf(Frame)];
      bool Innermost = Counted.empty();
      if (Counted.insert(&Of).second)
        Of.TotalNs += Taken.CpuNs;
      if (!Of.At || (Innermost && Taken.CpuNs > Of.HottestNs))
        Of.At = &Frame;
      if (Innermost) {
        Of.HottestNs = std::max(Of.HottestNs, Taken.CpuNs);
        Of.SelfNs += Taken.CpuNs;
        Of.Samples += Taken.Samples;
      }
    }
  }
  std::vector<Row> Rows;
  for (auto &[Name, Each] : Functions) {
    Each.Stage = Stage;
    Each.Function = Name;
    Each.StageNs = Given.CpuNs;
    Rows.push_back(std::move(Each));
  }
  llvm::sort(Rows, [](const Row &A, const Row &B) {
    return std::tie(B.SelfNs, B.TotalNs, A.Function) <
           std::tie(A.SelfNs, A.TotalNs, B.Function);
  });
  return Rows;
}

class Profile final : public Listing<Row> {
public:
  Profile(ListingOptions Options, ProfileOptions Chosen)
      : Listing("functions", std::move(Options)), Chosen(std::move(Chosen)) {
    auto Share = [](const Row &Of) {
      return Of.StageNs ? double(Of.SelfNs) / double(Of.StageNs) : 0.0;
    };
    field("stage", &Row::Stage);
    field("self_ns", &Row::SelfNs, Unit::Nanoseconds);
    field("self_share", Share, Unit::Share);
    field("total_ns", &Row::TotalNs, Unit::Nanoseconds);
    field("samples", &Row::Samples, Unit::Count);
    field("function", &Row::Function);
    field("site", &Row::At, Audience::Scripts);
    field(
        "site", [](const Row &Of) { return displayLocation(*Of.At); },
        Audience::People);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<records::Sample>([this](const records::Sample &Given) {
      if (!Chosen.Stages.admits(stageName(Given.In)))
        return;
      StageSamples &Of = Stages[stageName(Given.In)];
      Of.CpuNs += Given.CpuNs;
      Weight &Taken = Of.Stacks[Given.Frames];
      ++Taken.Samples;
      Taken.CpuNs += Given.CpuNs;
    });
  }

  void complete() override {
    std::vector<std::pair<uint64_t, std::string_view>> HottestFirst;
    for (const auto &[Name, Samples] : Stages)
      HottestFirst.emplace_back(~Samples.CpuNs, Name);
    llvm::sort(HottestFirst);
    for (auto [Unused, Name] : HottestFirst) {
      std::vector<Row> Rows = functionsOf(Name, Stages[Name]);
      if (Chosen.PerStage && Rows.size() > Chosen.PerStage) {
        Skipped += Rows.size() - Chosen.PerStage;
        Rows.resize(Chosen.PerStage);
      }
      for (const Row &Each : Rows)
        add(Each);
    }
  }

  ProfileOptions Chosen;
  std::map<std::string_view, StageSamples> Stages;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listProfile(ListingOptions Options,
                                                    ProfileOptions Chosen) {
  return std::make_unique<Profile>(std::move(Options), std::move(Chosen));
}
