// Resolves tasks to paths on demand, since a parent may be read after its
// children.

#include "analysis/stacks/SpawnPaths.h"
#include "analysis/Display.h"
#include "analysis/StageSum.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;
using namespace tasktrail;

constexpr uint32_t Unresolved = UINT32_MAX;

std::string_view tasktrail::sliceName(const records::Slice &Slice) {
  const records::Task *Task = Slice.Owner;
  return Task && Task->isJob() ? Task->Job->Name
                               : stageName(Task ? Task->In : nullptr);
}

std::string SpawnPaths::Step::name() const {
  if (IsJob)
    return "job";
  bool IsNamed =
      In && !(At && StringRef(displayLocation(*At)).ends_with(In->Name));
  return IsNamed ? std::string(In->Name) : "task";
}

std::string SpawnPaths::Step::place() const {
  return At ? displaySite(*At) : "an unknown site";
}

void SpawnPaths::add(const records::Spawn &Task) {
  bool IsJob = Task.Job && Task.Job->Task == Task.Task;
  Step Taken{Task.At, IsJob ? nullptr : Task.In, IsJob};
  auto [Entry, IsNew] =
      StepNumbers.try_emplace({Taken.At, Taken.In, IsJob}, Steps.size());
  if (IsNew)
    Steps.push_back(Taken);
  Sorted &= Links.empty() || Links.back().Number < Task.Task.Number;
  Links.push_back(
      {Task.Task.Number, Task.Parent.Number, Entry->second, Unresolved});
}

SpawnPaths::Link *SpawnPaths::find(uint64_t Number) {
  if (!std::exchange(Sorted, true))
    llvm::sort(Links, [](const Link &A, const Link &B) {
      return std::tie(A.Number, A.Parent, A.Step) <
             std::tie(B.Number, B.Parent, B.Step);
    });
  auto Found = partition_point(
      Links, [&](const Link &Each) { return Each.Number < Number; });
  return Number && Found != Links.end() && Found->Number == Number ? &*Found
                                                                   : nullptr;
}

uint32_t SpawnPaths::extend(uint32_t From, uint32_t By) {
  auto [Entry, IsNew] = Extensions.try_emplace({From, By}, Paths.size());
  if (!IsNew)
    return Entry->second;
  for (uint32_t Above = From; Above; Above = parent(Above)) {
    if (Paths[Above].LastStep == By)
      return Entry->second = Above;
    // A job's tasks stay below the job.
    if (lastStep(Above).IsJob && !Steps[By].IsJob)
      break;
  }
  Paths.push_back({From, By});
  return Entry->second;
}

uint32_t SpawnPaths::pathOf(uint64_t TaskNumber) {
  SmallVector<Link *> Chain;
  Link *Known = find(TaskNumber);
  for (; Known && Known->Path == Unresolved; Known = find(Known->Parent)) {
    // This also ends the walk if a damaged log makes a task its own ancestor.
    Known->Path = 0;
    Chain.push_back(Known);
  }
  uint32_t Result = Known ? Known->Path : 0;
  for (Link *Each : reverse(Chain))
    Result = Each->Path = extend(Result, Each->Step);
  return Result;
}

std::vector<uint64_t> SpawnPaths::countTasks() {
  find(0);
  std::vector<uint64_t> Counts(1);
  for (const Link &Each : Links) {
    uint32_t Found = pathOf(Each.Number);
    Counts.resize(Paths.size());
    ++Counts[Found];
  }
  return Counts;
}
