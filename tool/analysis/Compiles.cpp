// Compiles one by one, or in groups that show what is compiled again and again.

#include "analysis/Compiles.h"
#include "support/KeyedSums.h"

using namespace tasktrail;
using records::Compile;

namespace {

constexpr auto Time = Column::Unit::Nanoseconds;

class Compiles final : public Listing<Compile> {
public:
  explicit Compiles(ListingOptions Options)
      : Listing("compiles", std::move(Options)) {
    field("engine", &Compile::Engine);
    field("label", &Compile::Label);
    field("task", &Compile::Task);
    field("job", &Compile::Job);
    field("site", &Compile::At, Audience::Scripts);
    field("wall_ns", &Compile::WallNs, Time);
    field("cpu_ns", &Compile::CpuNs, Time);
    field("recompile", &Compile::Recompile);
    field("time_ns", &Compile::TimeNs, Time, Audience::Scripts);
    processFields();
    field("site", &Compile::At, Audience::People);
    field(
        "failed", [](const Compile &Of) { return !Of.Failure.empty(); },
        Audience::Scripts);
    field("failure",
          [](const Compile &Of) { return records::unlessEmpty(Of.Failure); });
    field("running", &Compile::Running, Audience::Scripts);
    field(
        "state",
        [](const Compile &Of) {
          return records::unlessEmpty(Of.Running ? "running" : "");
        },
        Audience::People);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Compile>([this](const Compile &Given) { add(Given); });
  }
};

struct Sum {
  /// Of the first compile.
  const records::Site *At = nullptr;
  uint64_t Count = 0, Recompiles = 0, WallNs = 0, RecompileNs = 0, MaxNs = 0;
  uint64_t CpuNs = 0;
  /// The wall time of the compiles whose CPU time is not known.
  uint64_t UnmeasuredNs = 0;

  /// Null unless that is too little to matter.
  std::optional<uint64_t> cpuNs() const {
    return CpuNs && UnmeasuredNs <= CpuNs / 100 ? std::optional(CpuNs)
                                                : std::nullopt;
  }

  void operator+=(const Sum &Later) {
    At = Count ? At : Later.At;
    Count += Later.Count;
    Recompiles += Later.Recompiles;
    WallNs += Later.WallNs;
    RecompileNs += Later.RecompileNs;
    MaxNs = std::max(MaxNs, Later.MaxNs);
    CpuNs += Later.CpuNs;
    UnmeasuredNs += Later.UnmeasuredNs;
  }
};

struct Group : Sum {
  std::string Engine;
  Value Label;
};

class CompileGroups final : public Listing<Group> {
public:
  CompileGroups(ListingOptions Given, CompileGroup By)
      : Listing("compiles", std::move(Given)), By(By) {
    if (Options.Sort.empty())
      Options.Sort = "wall_ns";
    field("engine", &Group::Engine);
    if (By == CompileGroup::Label)
      field("label", &Group::Label);
    field("count", &Group::Count, Unit::Count);
    field("recompiles", &Group::Recompiles, Unit::Count);
    field("wall_ns", &Group::WallNs, Time);
    field("recompile_ns", &Group::RecompileNs, Time);
    field("cpu_ns", &Group::cpuNs, Time);
    field("max_ns", &Group::MaxNs, Time);
    if (By != CompileGroup::Engine)
      field("site", &Group::At,
            By == CompileGroup::Site ? Audience::All : Audience::Scripts);
  }

private:
  /// The engine, and then the label or the site if there is one.
  std::string_view keyOf(const Compile &Given) {
    Key.clear().keyText(Given.Engine);
    if (By == CompileGroup::Label && Given.Label)
      Key.keyText(*Given.Label);
    if (By == CompileGroup::Site && Given.At)
      Key.keyText(Given.At->File)
          .keyNumber(Given.At->Line)
          .keyNumber(Given.At->Column);
    return Key;
  }

  void subscribe(ParserContext &Context) override {
    Context.on<Compile>([this](const Compile &Given) {
      Groups[keyOf(Given)] += {Given.At,
                               1,
                               Given.Recompile,
                               Given.WallNs,
                               Given.Recompile ? Given.WallNs : 0,
                               Given.WallNs,
                               Given.CpuNs.value_or(0),
                               Given.CpuNs ? 0 : Given.WallNs};
    });
  }

  void complete() override {
    Groups.takeAll([this](std::string_view Packed, const Sum &Whole) {
      Unpacker Parts(Packed);
      Group Row{Whole, Parts.keyText(), {}};
      if (By == CompileGroup::Label && !Parts.Rest.empty())
        Row.Label = Parts.keyText();
      add(Row);
    });
  }

  CompileGroup By;
  Packer Key;
  KeyedSums<Sum> Groups;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listCompiles(ListingOptions Options) {
  return std::make_unique<Compiles>(std::move(Options));
}

std::unique_ptr<ListingBase>
tasktrail::listCompileGroups(ListingOptions Options, CompileGroup By) {
  return std::make_unique<CompileGroups>(std::move(Options), By);
}
