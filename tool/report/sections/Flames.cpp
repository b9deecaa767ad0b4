// A flame graph for each profiled stage.

#include "analysis/stacks/SampledStacks.h"
#include "report/sections/Part.h"
#include "report/sections/Trie.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostStages = 40, MostFrames = 3000;

/// Frames of the standard library that only pass a call on. A task has a dozen,
/// which would push its own functions off the screen.
bool isPlumbing(llvm::StringRef Function) {
  return Function.starts_with("std::__invoke") ||
         Function.starts_with("std::_Function_handler<") ||
         Function.starts_with("std::__1::__invoke") ||
         Function.starts_with("std::__1::__function::") ||
         Function.starts_with("std::thread::_");
}

class FlamesPart final : public Part {
public:
  std::string name() const override { return "flames"; }

  void start(ParserContext &Context) override {
    Stacks.start(Context, [this](const SampledStack &Stack) { add(Stack); });
  }

private:
  struct Profile {
    Trie Frames;
    uint64_t Samples = 0, CpuNs = 0;
  };

  void add(const SampledStack &Stack) {
    Profile &Stage = Stages[Stack.Stage];
    Stage.Samples += Stack.Samples;
    Stage.CpuNs += Stack.CpuNs;
    uint32_t Node = Stage.Frames.child(Trie::Root, std::string(Stack.Stage));
    for (const SampledStack::Frame &Frame : Stack.Frames) {
      if (isPlumbing(Frame.Name) && &Frame != &Stack.Frames.back())
        continue;
      Node = Stage.Frames.child(Node, excerpt(Frame.Name));
      if (Frame.IsSpawn)
        Stage.Frames[Node].Fields = {{"spawn", true}};
    }
    Stage.Frames[Node].Weight += Stack.CpuNs;
  }

  void present() override {
    std::vector<std::string_view> Names(llvm::make_first_range(Stages).begin(),
                                        llvm::make_first_range(Stages).end());
    llvm::sort(Names, [&](std::string_view A, std::string_view B) {
      return std::pair(Stages[B].CpuNs, A) < std::pair(Stages[A].CpuNs, B);
    });
    constexpr Place Profiles{"Profiles", 50};
    for (std::string_view Name : llvm::ArrayRef(Names).take_front(MostStages))
      show(Profiles,
           Stages[Name].Frames.take("flame",
                                    "Stage " + std::string(Name) + ": " +
                                        counted(Stages[Name].Samples, "sample"),
                                    MostFrames, "time"));
    if (Names.size() > MostStages)
      show(Profiles,
           Block("text", "")
               .set("text", "")
               .showing(MostStages, Names.size(), "profiled stages",
                        "those with the most CPU time; `tasktrail export "
                        "--to=pprof` has them all"));
  }

  SampledStacks Stacks;
  std::map<std::string_view, Profile> Stages;
};

const Registered<PartEntry> Entry({"flames", makePart<FlamesPart>});

} // namespace
} // namespace tasktrail::report
