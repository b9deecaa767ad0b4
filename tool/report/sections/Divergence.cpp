// Where the ranks of a PyTorch run diverge: in their schedules of collectives,
// cache hits, tensor metadata or the order in which they ran their graphs.
// Ranks that disagree on any of these may wait for each other for ever.
//
// Each aspect of each compile id is a list of steps, read from an artifact.
// Ranks with equal lists form a group, and each group is compared with the
// largest. A rank that logged no list is in no group: after a cache hit PyTorch
// logs neither schedule nor tensors, and that is no sign that they differ.

#include "reader/torch/PythonJson.h"
#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;

namespace tasktrail::report {
namespace {

using torch::field;
using torch::Json;
using Steps = std::vector<std::string>;

constexpr size_t MostRows = 5000;

enum Aspect : uint8_t { Collectives, Order, Tensors, Caches };
constexpr const char *AspectNames[] = {"collective schedule", "execution order",
                                       "tensor metadata", "cache hits"};

std::string textOf(Json Item) {
  std::string_view Text;
  return Item.get(Text) ? simdjson::minify(Item) : std::string(Text);
}

/// Leaves out the estimated run time, which may differ between equal graphs.
std::string describeOperation(Json Operation) {
  std::string Text(torch::textField(Operation, "name"));
  if (auto Outputs = field<simdjson::dom::array>(Operation, "outputs"))
    for (Json Tensor : *Outputs)
      for (const char *Name : {"dtype", "shape", "stride"})
        if (std::optional<Json> Part = field<Json>(Tensor, Name))
          Text += std::string(" ") + Name + "=" + textOf(*Part);
  return Text;
}

/// As in "ranks 0-2, 5".
std::string describeRanks(const std::set<int> &Ranks) {
  std::vector<std::string> Runs;
  for (int Rank : Ranks)
    if (!Ranks.count(Rank - 1))
      Runs.push_back(std::to_string(Rank));
    else if (!Ranks.count(Rank + 1))
      Runs.back() += "-" + std::to_string(Rank);
  return (Ranks.size() == 1 ? "rank " : "ranks ") + join(Runs, ", ");
}

class DivergencePart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "divergence"; }

  void start(ParserContext &Context) override {
    Context.on<records::Artifact>([this](const records::Artifact &Artifact) {
      if (isTorchRank(*Artifact.Proc))
        add(Artifact);
    });
    Context.on<records::Job>([this](const records::Job &Job) {
      if (isTorchRank(*Job.Proc))
        Compiled[std::string(Job.name())].emplace(*Job.Proc->Rank, Job.Task);
    });
    Context.on<records::Census>([this](const records::Census &End) {
      if (!isTorchRank(*End.Proc))
        return;
      Ranks.insert(*End.Proc->Rank);
      for (auto &[Of, List] : std::exchange(Logged, {}))
        Groups[Of][std::move(List)].insert(*End.Proc->Rank);
    });
  }

private:
  /// An aspect and a compile id. The execution order has no compile id.
  using Topic = std::pair<Aspect, std::string>;

  static bool isTorchRank(const records::Process &Proc) {
    return Proc.Rank && Proc.Format == torch::FormatName;
  }

  void add(const records::Artifact &Artifact) {
    StringRef Name = Artifact.Name;
    std::string CompileId(Artifact.Job ? Artifact.Job->Name : "");
    Json Body;
    auto Is = [&](StringRef Wanted) {
      return Name == Wanted && !Parser.parse(Artifact.Payload).get(Body);
    };
    auto AddEach = [&](const Topic &Of, auto List, auto Describe) {
      simdjson::dom::array Items;
      if (List.get(Items))
        return;
      Steps &Known = Logged[Of];
      for (Json Each : Items)
        Known.push_back(Describe(Each));
    };
    if (Name.ends_with("cache_hit") || Name.ends_with("cache_miss") ||
        Name.ends_with("cache_bypass"))
      Logged[{Caches, CompileId}].push_back(Name.str());
    else if (Is("inductor_collective_schedule"))
      AddEach({Collectives, CompileId}, Body, textOf);
    else if (Is("inductor_runtime_and_tensor_meta"))
      AddEach({Tensors, CompileId}, Body["ops"], describeOperation);
    else if (Is("graph_execution"))
      AddEach({Order, ""}, Body["graph_execution_order"], [](Json Graph) {
        return textOf(field<Json>(Graph, "compile_id").value_or(Graph));
      });
    // An earlier form, with an artifact for each run of a graph.
    else if (Is("inductor_graph_execution"))
      Logged[{Order, ""}].push_back(
          textOf(field<Json>(Body, "graph").value_or(Body)));
  }

  /// To the job in the first of the ranks that has it.
  Value linkTo(const std::string &CompileId, const std::set<int> &In) {
    for (auto [Rank, Job] : Compiled[CompileId])
      if (In.count(Rank))
        return link(CompileId, addressOf(Job));
    return CompileId.empty() ? Value() : CompileId;
  }

  void compare(const Topic &Of, std::map<Steps, std::set<int>> &Lists) {
    const auto &[What, CompileId] = Of;
    // A rank that never compiled the graph takes part in none of its
    // collectives.
    if (What == Collectives && !CompileId.empty())
      for (int Rank : Ranks)
        if (!Compiled[CompileId].count(Rank))
          Lists[{}].insert(Rank);
    // Of equally large groups, the one with the lowest rank.
    const auto &Usual = *max_element(Lists, [](const auto &A, const auto &B) {
      return std::pair(A.second.size(), *B.second.begin()) <
             std::pair(B.second.size(), *A.second.begin());
    });
    for (const auto &[List, Holders] : Lists) {
      // A rank that was started twice is no different from itself.
      if (set_is_subset(Holders, Usual.second))
        continue;
      size_t Step = std::mismatch(List.begin(), List.end(), Usual.first.begin(),
                                  Usual.first.end())
                        .first -
                    List.begin();
      auto At = [&](const Steps &In) {
        return Step < In.size() ? In[Step] : "nothing";
      };
      std::string Odd = describeRanks(Holders),
                  Others = describeRanks(Usual.second);
      if (++Rows <= MostRows)
        Table.add({AspectNames[What], linkTo(CompileId, Holders), Step + 1, Odd,
                   At(List), Others, At(Usual.first)});
      Findings
          .try_emplace(What, Finding{Finding::Level::Warning,
                                     std::string("Ranks diverge in their ") +
                                         AspectNames[What],
                                     addressOf("Ranks")})
          .first->second.addLine(
              (CompileId.empty() ? "Step " : CompileId + ", step ") +
              std::to_string(Step + 1) + ": " + excerpt(At(List), 120) +
              " on " + Odd + ", but " + excerpt(At(Usual.first), 120) + " on " +
              Others);
    }
  }

  void present() override {
    for (auto &[Of, Lists] : Groups)
      compare(Of, Lists);
    for (Finding &Each : make_second_range(Findings))
      raise(std::move(Each));
    if (Rows)
      show({"Ranks", 69},
           Table.take("Where ranks diverge")
               .about("Each row is the first step at which some ranks differ "
                      "from the largest group that agrees.")
               .showing(MostRows, Rows, "differences", "the first"));
  }

  torch::PythonJsonParser Parser;
  /// Of the process that is being read.
  std::map<Topic, Steps> Logged;
  /// The ranks that have each list.
  std::map<Topic, std::map<Steps, std::set<int>>> Groups;
  /// Each compile id's job, by rank.
  std::map<std::string, std::map<int, records::Id>> Compiled;
  std::set<int> Ranks;

  std::map<Aspect, Finding> Findings;
  TableBuilder Table{{{"In"},
                      {"Compile id"},
                      {"Step", Cell::Number},
                      {"Ranks"},
                      {"They have", Cell::Code},
                      {"Other ranks"},
                      {"Those have", Cell::Code}}};
  uint64_t Rows = 0;
};

const Registered<PartEntry> Entry({"divergence", makePart<DivergencePart>});

} // namespace
} // namespace tasktrail::report
