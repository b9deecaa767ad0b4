// Tries of where keys were registered and PyTorch's compiles began. The trie of
// spawns is in TaskTrees.cpp.

#include "analysis/Display.h"
#include "analysis/Registry.h"
#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "report/sections/Trie.h"
#include <set>

namespace tasktrail::report {
namespace {

constexpr size_t MostNodes = 5000;

class StacksPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "stacks"; }

  void start(ParserContext &Context) override {
    Context.on<records::Registration>(
        [this](const records::Registration &Add) { addRegistration(Add); });
    Context.on<torch::CompileStart>([this](const torch::CompileStart &Start) {
      uint32_t Leaf = Compiles.descend(Trie::Root, Start.Callers);
      ++Compiles[Leaf].Weight;
      if (!Start.Job)
        return;
      Begun.push_back({Leaf, Start.Job->Task, std::string(Start.Job->Name)});
      Trie Own;
      Own.descend(Trie::Root, Start.Callers);
      showForJob(Start.Job->Task, 60,
                 Own.take("tree", "Where it began", MostNodes, nullptr)
                     .set("stacks", true));
    });
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      if (Compile.Callers && Compile.Job)
        Outcomes[Compile.Job->Task] = Compile.Failure.empty() ? "ok" : "failed";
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
    uint32_t Leaf = Known->second;
    ++Registrations[Leaf].Weight;
    std::string Key = displayKey(Add);
    bool IsShadowed = Add.Final == records::Registration::State::Shadowed;
    if (Tagged.count(std::tie(Leaf, Key, IsShadowed)))
      return;
    Registrations.tag(Leaf, [&] {
      Tagged.emplace(Leaf, Key, IsShadowed);
      Value::Map Tag = link(excerpt(Key, 60), addressOf("Registry", Key));
      if (IsShadowed)
        Tag.emplace_back("state", "shadowed");
      return Tag;
    });
  }

  void present() override {
    for (const Beginning &Each : Begun)
      Compiles.tag(Each.Leaf, [&] {
        Value::Map Tag = link(Each.Name, addressOf(Each.Job));
        const char *Outcome = Outcomes[Each.Job];
        Tag.emplace_back("state", Outcome ? Outcome : "unfinished");
        return Tag;
      });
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
  }

  struct Beginning {
    uint32_t Leaf;
    records::Id Job;
    std::string Name;
  };
  Trie Registrations, Compiles;
  llvm::DenseMap<std::pair<const void *, const void *>, uint32_t> Leaves;
  /// The keys that leaves show, so that one that every rank adds shows once.
  std::set<std::tuple<uint32_t, std::string, bool>, std::less<>> Tagged;
  std::vector<Beginning> Begun;
  std::map<records::Id, const char *> Outcomes;
};

const Registered<PartEntry> Entry({"stacks", makePart<StacksPart>});

} // namespace
} // namespace tasktrail::report
