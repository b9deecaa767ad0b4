// Tries of where keys were registered, tasks spawned and compiles begun.

#include "analysis/Display.h"
#include "analysis/Registry.h"
#include "analysis/stacks/SpawnPaths.h"
#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "report/sections/Trie.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostNodes = 5000;

class StacksPart final : public Part {
public:
  std::string name() const override { return "stacks"; }

  void start(ParserContext &Context) override {
    Context.on<records::Registration>(
        [this](const records::Registration &Add) { addRegistration(Add); });
    Context.on<records::Spawn>([this](const records::Spawn &Task) {
      if (Task.Proc->Format != torch::FormatName)
        Paths.add(Task);
    });
    Context.on<torch::CompileStart>([this](const torch::CompileStart &Start) {
      uint32_t Leaf = Compiles.descend(Trie::Root, Start.Callers);
      ++Compiles[Leaf].Weight;
      if (Start.Job)
        Begun.emplace_back(Leaf, Start.Job);
    });
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      if (Compile.Callers)
        Outcomes[Compile.Job] = Compile.Failure.empty() ? "ok" : "failed";
    });
    Context.on<records::Census>([this](const records::Census &) {
      mergeSpawns();
      tagCompiles();
    });
  }

private:
  void addRegistration(const records::Registration &Add) {
    auto [Known, IsNew] = Leaves.try_emplace({Add.Callers, Add.At});
    if (IsNew) {
      records::Site At = Add.At ? *Add.At : records::Site();
      Known->second = Registrations.child(
          Registrations.descend(Trie::Root, Add.Callers),
          std::string(At.Macro.empty() ? At.Function : At.Macro),
          displayLocation(At));
    }
    ++Registrations[Known->second].Weight;
    std::string Key = displayKey(Add);
    Value::Map Tag = link(excerpt(Key, 60), addressOf("Registry", Key));
    if (Add.Final == records::Registration::State::Shadowed)
      Tag.emplace_back("state", "shadowed");
    Registrations.tag(Known->second, std::move(Tag));
  }

  void mergeSpawns() {
    std::vector<uint64_t> Counts = Paths.countTasks();
    std::vector<uint32_t> Nodes{Trie::Root};
    for (uint32_t Path = 1; Path != Counts.size(); ++Path) {
      const SpawnPaths::Step &Step = Paths.lastStep(Path);
      Nodes.push_back(
          Spawns.child(Nodes[Paths.parent(Path)], Step.name(), Step.place()));
      Spawns[Nodes.back()].Weight += Counts[Path];
    }
    Paths = {};
  }

  void tagCompiles() {
    for (auto [Leaf, Job] : std::exchange(Begun, {})) {
      Value::Map Tag = link(Job->Name, addressOf("Jobs", Job->Task.str()));
      const char *Outcome = Outcomes.lookup(Job);
      Tag.emplace_back("state", Outcome ? Outcome : "unfinished");
      Compiles.tag(Leaf, std::move(Tag));
    }
  }

  void present() override {
    if (!Compiles.empty())
      show(
          {"Stacks", 60},
          Compiles.take("tree", "Where compiles began", MostNodes, "count")
              .about("Outermost frame first. Red compile ids failed, and amber "
                     "ones never ended.")
              .set("stacks", true));
    if (!Registrations.empty())
      show(
          {"Stacks", 61},
          Registrations
              .take("tree", "Where keys were registered", MostNodes, "count")
              .about("Outermost frame first, with the number of adds below it.")
              .set("stacks", true));
    if (!Spawns.empty())
      show({"Stacks", 62},
           Spawns.take("tree", "Where tasks were spawned", MostNodes, "count")
               .about("Each site is below the one that spawned its parent. "
                      "Counts include the tasks below."));
  }

  Trie Registrations, Spawns, Compiles;
  llvm::DenseMap<std::pair<const void *, const void *>, uint32_t> Leaves;
  SpawnPaths Paths;
  std::vector<std::pair<uint32_t, const records::JobRef *>> Begun;
  llvm::DenseMap<const records::JobRef *, const char *> Outcomes;
};

const Registered<PartEntry> Entry({"stacks", makePart<StacksPart>});

} // namespace
} // namespace tasktrail::report
