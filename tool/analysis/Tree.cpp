// Holds one process's tasks at a time, since a parent may follow its children.

#include "analysis/Tree.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;

namespace {

struct Node : records::Spawn {
  uint64_t RunNs, CompileNs;
  bool IsJob;
};

struct Row : Node {
  /// From the target; negative above it.
  int64_t Depth;
  /// From the topmost ancestor.
  size_t Level;
};

std::string indentedId(const Row &Of) {
  constexpr size_t MaxIndent = 24;
  return (Of.Depth ? "  " : "> ") +
         std::string(2 * std::min(Of.Level, MaxIndent), ' ') + Of.Task.str();
}

class Tree final : public Listing<Row> {
public:
  Tree(ListingOptions Options, std::string Target, NearMisses &Close)
      : Listing("tasks", std::move(Options)), Target(std::move(Target)),
        Close(Close) {
    field("id", &Row::Task, Audience::Scripts);
    field("task", indentedId, Audience::People);
    field("parent", &Row::Parent, Audience::Scripts);
    field("depth", &Row::Depth, Audience::Scripts);
    field("job", &Row::Job);
    field("stage", &Row::In);
    field("run_ns", &Row::RunNs, Unit::Nanoseconds);
    field("compile_ns", &Row::CompileNs, Unit::Nanoseconds);
    processFields();
    field("site", &Row::At);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<records::Task>([this](const records::Task &Given) {
      Nodes.push_back({Given, Given.RunNs, Given.CompileNs, Given.isJob()});
    });
    Context.on<records::Census>([this](const records::Census &) {
      listProcess();
      Nodes.clear();
    });
  }

  std::vector<const Node *> findTargets() const {
    std::vector<const Node *> Jobs;
    for (const Node &Each : Nodes) {
      if (Each.Task.str() == Target)
        return {&Each};
      if (Each.IsJob && Each.Job->Name == Target)
        Jobs.push_back(&Each);
      else if (Each.IsJob)
        Close.consider(Each.Job->Name);
    }
    return Jobs;
  }

  void listProcess() {
    llvm::sort(Nodes, [](const Node &A, const Node &B) {
      return std::tie(A.Parent, A.TimeNs, A.Task) <
             std::tie(B.Parent, B.TimeNs, B.Task);
    });
    std::vector<const Node *> Targets = findTargets();
    if (Targets.empty())
      return;
    DenseMap<uint64_t, const Node *> ByNumber;
    for (const Node &Each : Nodes)
      ByNumber[Each.Task.Number] = &Each;
    llvm::sort(Targets, [](const Node *A, const Node *B) {
      return std::tie(A->TimeNs, A->Task) < std::tie(B->TimeNs, B->Task);
    });

    // A job below one of its own name is listed once. This also ends the
    // cycles that only a damaged log has.
    DenseSet<const Node *> Listed;
    for (const Node *Each : Targets)
      if (!Listed.contains(Each))
        listBelow(*Each, listAbove(*Each, ByNumber), Listed);
  }

  size_t listAbove(const Node &From,
                   const DenseMap<uint64_t, const Node *> &ByNumber) {
    std::vector<const Node *> Chain;
    DenseSet<const Node *> Seen = {&From};
    for (const Node *Each = ByNumber.lookup(From.Parent.Number);
         Each && Seen.insert(Each).second;
         Each = ByNumber.lookup(Each->Parent.Number))
      Chain.push_back(Each);
    for (size_t Left = Chain.size(); Left; --Left)
      add({*Chain[Left - 1], -int64_t(Left), Chain.size() - Left});
    return Chain.size();
  }

  /// With a stack of its own: a chain of spawns may be millions long.
  void listBelow(const Node &From, size_t Level,
                 DenseSet<const Node *> &Listed) {
    std::vector<std::pair<const Node *, int64_t>> Stack = {{&From, 0}};
    while (!Stack.empty()) {
      auto [Next, Depth] = Stack.back();
      Stack.pop_back();
      if (!Listed.insert(Next).second)
        continue;
      add({*Next, Depth, Level + Depth});
      records::Id Parent = Next->Task;
      auto Child = partition_point(
          Nodes, [&](const Node &Each) { return !(Parent < Each.Parent); });
      while (Child != Nodes.begin() && (--Child)->Parent == Parent)
        Stack.emplace_back(&*Child, Depth + 1);
    }
  }

  std::string Target;
  NearMisses &Close;
  std::vector<Node> Nodes;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listTree(ListingOptions Options,
                                                 std::string Target,
                                                 NearMisses &Close) {
  return std::make_unique<Tree>(std::move(Options), std::move(Target), Close);
}
