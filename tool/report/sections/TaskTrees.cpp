// Groups a job's tasks by their path of spawn sites.

#include "report/sections/TaskTrees.h"
#include "report/sections/Highest.h"
#include "report/sections/Trie.h"
#include "llvm/ADT/STLExtras.h"

namespace tasktrail::report {

constexpr size_t MostNodes = 100, MostListed = 5;

void TaskTrees::add(const records::Task &Task) {
  if (!Task.Job)
    return;
  Paths.add(Task);
  Members.push_back({Task.Job->Task.Number, Task.Spawn::Task.Number, Task.RunNs,
                     Task.CompileNs, Task.CompileWaitNs, Task.QueueNs});
}

Value::List TaskTrees::blocksOf(const records::JobRef &Job) {
  if (!std::exchange(Sorted, true))
    llvm::sort(Members, [](const Member &A, const Member &B) {
      return std::pair(A.Job, A.Number) < std::pair(B.Job, B.Number);
    });

  struct Group {
    uint64_t Tasks = 0, RunNs = 0, CompileNs = 0, CompileWaitNs = 0;
    void add(const Group &More) {
      Tasks += More.Tasks;
      RunNs += More.RunNs;
      CompileNs += More.CompileNs;
      CompileWaitNs += More.CompileWaitNs;
    }
  };
  std::map<uint32_t, Group> Groups;
  Highest<Member> Longest(MostListed);
  uint64_t Count = 0;
  for (auto Task = llvm::partition_point(
           Members, [&](const Member &M) { return M.Job < Job.Task.Number; });
       Task != Members.end() && Task->Job == Job.Task.Number; ++Task, ++Count) {
    Groups[Paths.pathOf(Task->Number)].add(
        {1, Task->RunNs, Task->CompileNs, Task->CompileWaitNs});
    if (Longest.admits(Task->RunNs))
      Longest.add(Task->RunNs, *Task);
  }
  if (Groups.empty())
    return {};

  // A path's parent has a lower number, so its node is made first.
  Trie Tree;
  std::map<uint32_t, uint32_t> NodeOfPath;
  std::map<uint32_t, Group> Nodes;
  for (const auto &[Path, Like] : Groups) {
    const SpawnPaths::Step &Step = Paths.lastStep(Path);
    uint32_t Node = NodeOfPath[Path] =
        Tree.child(NodeOfPath[Paths.parent(Path)], Step.name(), Step.place());
    // The instantiations of a template are sites with the same text.
    Group &Merged = Nodes[Node];
    Merged.add(Like);
    Tree[Node].Weight = Merged.RunNs;
    Tree[Node].Fields = {
        {"count", Merged.Tasks},
        {"bars", bars(Merged.RunNs, Merged.CompileNs, Merged.CompileWaitNs)}};
  }
  Value::List Blocks{Tree.take("tree", "Task tree", MostNodes, nullptr).take()};
  if (Count == 1)
    return Blocks;

  TableBuilder Table({{"Task", Cell::Code},
                      {"Stage"},
                      {"Queued", Cell::Duration},
                      {"Run", Cell::Duration},
                      {"Compile", Cell::Duration},
                      {"Compile wait", Cell::Duration}});
  for (const Member &Task : Longest.take())
    Table.add({records::Id{Job.Task.Process, Task.Number},
               Paths.lastStep(Paths.pathOf(Task.Number)).name(), Task.QueueNs,
               Task.RunNs, Task.CompileNs, Task.CompileWaitNs});
  Blocks.push_back(Table.take("Longest tasks").take());
  return Blocks;
}

} // namespace tasktrail::report
