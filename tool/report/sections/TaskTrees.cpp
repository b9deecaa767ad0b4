// The tree of spawn sites: for the whole log, and for each job with its times.
//
// Tasks that were spawned alike are one line with a count, so a tree stays
// readable however many tasks it has. A task's line is known only when its
// process ends, as a parent may come after its children.

#include "analysis/PackedId.h"
#include "analysis/stacks/SpawnPaths.h"
#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "report/sections/Trie.h"
#include <map>

namespace tasktrail::report {
namespace {

constexpr size_t MostNodes = 5000;
/// Sums are gathered in memory before they go to the store, which merges those
/// of one line.
constexpr size_t MostSumsHeld = 4096;

class TaskTreesPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "task trees"; }

  void start(ParserContext &Context) override {
    Context.on<records::Task>([this](const records::Task &Task) {
      Paths.add(Task);
      Members.add({Task.id().Number,
                   packId(jobOf(Task)),
                   {1, Task.RunNs, Task.CompileNs, Task.CompileWaitNs,
                    Task.BlockedNs}});
    });
    Context.on<records::Census>(
        [this](const records::Census &End) { endProcess(*End.Proc); });
  }

private:
  struct Sum {
    uint64_t Tasks = 0, RunNs = 0, CompileNs = 0, CompileWaitNs = 0;
    uint64_t BlockedNs = 0;
  };
  struct Member {
    uint64_t Task, Job;
    Sum Own;
  };
  /// A path's place in Spawns. Paths whose sites read alike, as those of a
  /// template's instantiations do, have one node.
  struct Line {
    uint32_t Node = Trie::Root;
    SharedText Name, Place;
  };

  Line lineOf(uint32_t Path) {
    while (Lines.size() <= Path) {
      uint32_t Next = Lines.size();
      const SpawnPaths::Step &Step = Paths.lastStep(Next);
      Lines.push_back({Spawns.child(Lines[Paths.parent(Next)].Node, Step.name(),
                                    Step.place()),
                       Stored.share(Step.name()), Stored.share(Step.place())});
    }
    return Lines[Path];
  }

  void storeSums() {
    for (const auto &[Key, Total] : std::exchange(Sums, {})) {
      Line Of = lineOf(Key.second);
      Branches.add(unpackId(Key.first), Of.Node, Spawns[Of.Node].Parent,
                   Of.Name, Of.Place, Total.Tasks, Total.RunNs, Total.CompileNs,
                   Total.CompileWaitNs, Total.BlockedNs);
    }
  }

  void endProcess(const records::Process &Proc) {
    for (uint64_t Index = 0; Index != Members.size(); ++Index) {
      Member Each = Members.get(Index);
      uint32_t Path = Paths.pathOf(Each.Task);
      uint32_t Node = lineOf(Path).Node;
      ++Spawns[Node].Weight;
      if (!Each.Job)
        continue;
      Sum &Total = Sums[{Each.Job, Path}];
      Total.Tasks += Each.Own.Tasks;
      Total.RunNs += Each.Own.RunNs;
      Total.CompileNs += Each.Own.CompileNs;
      Total.CompileWaitNs += Each.Own.CompileWaitNs;
      Total.BlockedNs += Each.Own.BlockedNs;
      if (Sums.size() == MostSumsHeld)
        storeSums();
    }
    storeSums();
    AnyNative |= Proc.Format != torch::FormatName;
    Members = SpillVector<Member>(MembersBudget);
    Paths = {};
    Lines.resize(1);
  }

  void present() override {
    if (!AnyNative || Spawns.empty())
      return;
    Branches.write();
    show(jobPage(40), Block("branches", "Task tree"));
    show({"Stacks", 62},
         Spawns.take("tree", "Where tasks were spawned", MostNodes, "count")
             .about("Each site is below the one that spawned its parent. "
                    "Counts include the tasks below."));
  }

  /// They are written and read in order, which needs little cache.
  static constexpr size_t MembersBudget = 1 << 20;
  /// These four are of the process that is being read.
  SpawnPaths Paths;
  SpillVector<Member> Members{MembersBudget};
  std::vector<Line> Lines{1};
  /// By job and path.
  std::map<std::pair<uint64_t, uint32_t>, Sum> Sums;

  Trie Spawns;
  Store Branches{
      Stored,
      "branches",
      {"process job node parent name place count run compile wait blocked", 2,
       5}};
  /// PyTorch's jobs are one task each, which makes no tree.
  bool AnyNative = false;
};

const Registered<PartEntry> Entry({"task trees", makePart<TaskTreesPart>});

} // namespace
} // namespace tasktrail::report
