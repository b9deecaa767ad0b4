// Compiles one by one, or in groups that show what is compiled again and again.

#include "analysis/Compiles.h"
#include <map>

using namespace tasktrail;
using records::Compile;

namespace {

constexpr auto Time = Column::Unit::Nanoseconds;

struct Row : records::Record {
  std::string Engine;
  Value Label, Failure;
  const records::Site *At;
  uint64_t WallNs;
  std::optional<uint64_t> CpuNs;
  bool Recompile;
};

class Compiles final : public Listing<Row> {
public:
  explicit Compiles(ListingOptions Options)
      : Listing("compiles", std::move(Options)) {
    field("engine", &Row::Engine);
    field("label", &Row::Label);
    field("task", &Row::Task);
    field("job", &Row::Job);
    field("site", &Row::At, Audience::Scripts);
    field("wall_ns", &Row::WallNs, Time);
    field("cpu_ns", &Row::CpuNs, Time);
    field("recompile", &Row::Recompile);
    field("time_ns", &Row::TimeNs, Time, Audience::Scripts);
    processFields();
    field("site", &Row::At, Audience::People);
    field("failure", &Row::Failure);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Compile>([this](const Compile &Given) {
      add({Given, std::string(Given.Engine), Given.Label,
           Given.Failure.empty() ? Value() : Given.Failure, Given.At,
           Given.WallNs, Given.CpuNs, Given.Recompile});
    });
  }
};

struct Group {
  std::string Engine;
  Value Label;
  const records::Site *At = nullptr;
  uint64_t Count = 0, Recompiles = 0, WallNs = 0, RecompileNs = 0, MaxNs = 0;
  std::optional<uint64_t> CpuNs;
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
    field("cpu_ns", &Group::CpuNs, Time);
    field("max_ns", &Group::MaxNs, Time);
    if (By == CompileGroup::Site)
      field("site", &Group::At);
  }

private:
  /// The engine, the label or file, the line and the column.
  using Key =
      std::tuple<std::string, std::optional<std::string>, uint32_t, uint32_t>;

  Key keyOf(const Compile &Given) const {
    std::string Engine(Given.Engine);
    if (By == CompileGroup::Label && Given.Label)
      return {Engine, std::string(*Given.Label), 0, 0};
    if (By == CompileGroup::Site && Given.At)
      return {Engine, std::string(Given.At->File), Given.At->Line,
              Given.At->Column};
    return {Engine, std::nullopt, 0, 0};
  }

  void subscribe(ParserContext &Context) override {
    Context.on<Compile>([this](const Compile &Given) {
      Group &Sum = Groups[keyOf(Given)];
      if (!Sum.Count++) {
        Sum.Engine = Given.Engine;
        Sum.Label = Given.Label;
        Sum.At = Given.At;
      }
      Sum.Recompiles += Given.Recompile;
      Sum.WallNs += Given.WallNs;
      Sum.RecompileNs += Given.Recompile ? Given.WallNs : 0;
      Sum.MaxNs = std::max(Sum.MaxNs, Given.WallNs);
      if (Given.CpuNs)
        Sum.CpuNs = Sum.CpuNs.value_or(0) + *Given.CpuNs;
    });
  }

  void complete() override {
    for (const auto &[Name, Sum] : Groups)
      add(Sum);
  }

  CompileGroup By;
  std::map<Key, Group> Groups;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listCompiles(ListingOptions Options) {
  return std::make_unique<Compiles>(std::move(Options));
}

std::unique_ptr<ListingBase>
tasktrail::listCompileGroups(ListingOptions Options, CompileGroup By) {
  return std::make_unique<CompileGroups>(std::move(Options), By);
}
