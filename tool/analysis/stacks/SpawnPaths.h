// The chains of spawn sites that lead to the tasks of one process.
//
// Tasks that were reached by the same steps share a path, so a million tasks
// have a handful. A step that is already on the path returns to that place, or
// a task that respawns itself would make a path as long as the run.

#ifndef TASKTRAIL_ANALYSIS_STACKS_SPAWNPATHS_H
#define TASKTRAIL_ANALYSIS_STACKS_SPAWNPATHS_H

#include "support/Spill.h"
#include "tasktrail/records.h"
#include "llvm/ADT/DenseMap.h"

namespace tasktrail {

/// A job's name, or else the task's stage.
std::string_view sliceName(const records::Slice &Slice);

class SpawnPaths {
public:
  struct Step {
    /// Null if the task's spawn was lost.
    const records::Site *At = nullptr;
    /// Null for a job.
    const records::Stage *In = nullptr;
    bool IsJob = false;

    /// The stage, unless it is only the site again.
    std::string name() const;
    std::string place() const;
  };
  /// Paths are numbered from 1, each after its parent; 0 is the empty one.
  struct Path {
    uint32_t Parent = 0;
    uint32_t LastStep = 0;
  };

  void add(const records::Spawn &Task);
  /// Only once all of the process's tasks are added.
  uint32_t pathOf(uint64_t TaskNumber);

  uint32_t parent(uint32_t Of) const { return Paths[Of].Parent; }
  const Step &lastStep(uint32_t Of) const { return Steps[Paths[Of].LastStep]; }

private:
  /// All zeros for a task that was not added.
  struct Link {
    uint64_t Parent;
    uint32_t Step, Path;
  };
  /// Where the task's link is or would be; unset if no task is near it.
  std::optional<uint64_t> positionOf(uint64_t Number) const;
  uint32_t extend(uint32_t From, uint32_t By);

  /// By task number, in blocks, since the numbers in use may be far apart.
  SpillVector<Link> Links{SpillBudget / 2};
  llvm::DenseMap<uint64_t, uint64_t> BlockStarts;
  std::vector<Step> Steps;
  llvm::DenseMap<std::tuple<const void *, const void *, char>, uint32_t>
      StepNumbers;
  std::vector<Path> Paths{1};
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> Extensions;
};

} // namespace tasktrail

#endif
