// Resolves tasks to paths on demand, since a parent may be read after its
// children.

#include "analysis/stacks/SpawnPaths.h"
#include "analysis/Display.h"
#include "analysis/StageSum.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;
using namespace tasktrail;

constexpr uint32_t Unresolved = UINT32_MAX;
constexpr uint64_t LinksPerBlock = 1024;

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
  uint64_t Number = Task.Task.Number;
  uint64_t Start = BlockStarts
                       .try_emplace(Number / LinksPerBlock,
                                    BlockStarts.size() * LinksPerBlock)
                       .first->second;
  uint64_t Parent =
      Task.Parent.Process == Task.Task.Process ? Task.Parent.Number : 0;
  Links.set(Start + Number % LinksPerBlock,
            {Parent, Entry->second, Unresolved});
}

std::optional<uint64_t> SpawnPaths::positionOf(uint64_t Number) const {
  auto Block = BlockStarts.find(Number / LinksPerBlock);
  if (!Number || Block == BlockStarts.end())
    return std::nullopt;
  return Block->second + Number % LinksPerBlock;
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
  // A chain of unresolved ancestors may be as long as the log. So the walk up
  // turns each link to point at the child, and the walk down follows them.
  uint64_t Below = 0;
  uint32_t Result = 0;
  while (std::optional<uint64_t> At = positionOf(TaskNumber)) {
    Link Known = Links.get(*At);
    if (Known.Path != Unresolved) {
      Result = Known.Path;
      break;
    }
    // Path 0 also ends the walk if a damaged log makes a task its own ancestor.
    Links.set(*At, {std::exchange(Below, TaskNumber), Known.Step, 0});
    TaskNumber = Known.Parent;
  }
  while (std::optional<uint64_t> At = positionOf(Below)) {
    Link Turned = Links.get(*At);
    Result = Turned.Path = extend(Result, Turned.Step);
    Links.set(*At, Turned);
    Below = Turned.Parent;
  }
  return Result;
}
