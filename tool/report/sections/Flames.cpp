// A flame graph for each profiled stage, with the functions that `tasktrail
// profile` lists for it, and one for each job that has samples.

#include "analysis/Display.h"
#include "analysis/Profile.h"
#include "analysis/stacks/SampledStacks.h"
#include "report/sections/Part.h"
#include "report/sections/Trie.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostStages = 40, MostFrames = 3000, MostFunctions = 1000;

/// Frames of the standard library that only pass a call on. A task has a dozen,
/// which would push its own functions off the screen.
bool isPlumbing(llvm::StringRef Function) {
  return Function.starts_with("std::__invoke") ||
         Function.starts_with("std::_Function_handler<") ||
         Function.starts_with("std::__1::__invoke") ||
         Function.starts_with("std::__1::__function::") ||
         Function.starts_with("std::thread::_");
}

struct Graph {
  Trie Frames;
  uint64_t Samples = 0, CpuNs = 0;

  /// The fields are those that FlamesPart::add packs.
  void add(std::string_view Root, llvm::ArrayRef<Field> Stack,
           const Data &Texts) {
    Samples += Stack[0].Number;
    CpuNs += Stack[1].Number;
    uint32_t Node = Frames.child(Trie::Root, std::string(Root));
    for (size_t At = 2; At != Stack.size(); At += 2) {
      Node = Frames.child(Node, std::string(Texts.textOf(Stack[At])));
      if (Stack[At + 1].Number)
        Frames[Node].Fields = {{"spawn", true}};
    }
    Frames[Node].Weight += Stack[1].Number;
  }

  Block take(const std::string &Title) {
    return Frames.take("flame", Title + ": " + counted(Samples, "sample"),
                       MostFrames, "time");
  }
};

class FlamesPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "flames"; }

  void start(ParserContext &Context) override {
    Stacks.start(Context, [this](const SampledStack &Stack) { add(Stack); });
    ProfileOptions Hottest;
    Hottest.PerStage = MostFunctions;
    follow(Context, listProfile({}, Hottest),
           [this](const ListedRow &Function) {
             if (isPlumbing(Function.text("function")) &&
                 !Function.number("self_ns"))
               return;
             Functions[std::string(Function.text("stage"))].emplace_back(
                 Value::List{Function["function"], Function["self_ns"],
                             Function["total_ns"]});
           });
  }

private:
  void add(const SampledStack &Stack) {
    Row Packed;
    Packed.add(Stack.Samples, Stack.CpuNs);
    for (const SampledStack::Frame &Frame : Stack.Frames)
      if (!isPlumbing(Frame.Name) || &Frame == &Stack.Frames.back())
        Packed.add(
            Stored.share(Frame.IsSpawn ? Frame.Name : functionOf(*Frame.At)),
            Frame.IsSpawn);
    unpack(Packed, Fields);
    Stages[Stack.Stage].add(Stack.Stage, Fields, Stored);
    if (Stack.Job)
      ByJob.add(Row().add(Stack.Job->Task), Packed);
  }

  void showJobs() {
    for (const RecordSorter::Record *Next = ByJob.next(); Next;) {
      std::string Key(Next->Key);
      Graph Own;
      for (; Next && Next->Key == Key; Next = ByJob.next()) {
        unpack(Next->Value, Fields);
        Own.add("all its profiled tasks", Fields, Stored);
      }
      unpack(Key, Fields);
      showForJob({uint32_t(Fields[0].Number), uint64_t(Fields[1].Number)}, 60,
                 Own.take("Stacks"));
    }
  }

  void present() override {
    showJobs();
    std::vector<std::string_view> Names(llvm::make_first_range(Stages).begin(),
                                        llvm::make_first_range(Stages).end());
    llvm::sort(Names, [&](std::string_view A, std::string_view B) {
      return std::pair(Stages[B].CpuNs, A) < std::pair(Stages[A].CpuNs, B);
    });
    constexpr Place Profiles{"Profiles", 50};
    for (std::string_view Name : llvm::ArrayRef(Names).take_front(MostStages))
      show(Profiles,
           Stages[Name]
               .take("Stage " + std::string(Name))
               .set("functions", std::move(Functions[std::string(Name)])));
    if (Names.size() > MostStages)
      show(Profiles,
           Block("text", "")
               .set("text", "")
               .showing(MostStages, Names.size(), "profiled stages",
                        "those with the most CPU time; `tasktrail export "
                        "--to=pprof` has them all"));
  }

  SampledStacks Stacks;
  std::map<std::string_view, Graph> Stages;
  /// Of each stage, the hottest first.
  std::map<std::string, Value::List> Functions;
  RecordSorter ByJob{SpillBudget / 4};
  std::vector<Field> Fields;
};

const Registered<PartEntry> Entry({"flames", makePart<FlamesPart>});

} // namespace
} // namespace tasktrail::report
