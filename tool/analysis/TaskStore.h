// The tasks of a log, to be looked up by number or by parent, in a
// temporary file once they outgrow memory.

#ifndef TASKTRAIL_ANALYSIS_TASKSTORE_H
#define TASKTRAIL_ANALYSIS_TASKSTORE_H

#include "analysis/PackedId.h"
#include "reader/IdSet.h"
#include "support/Pack.h"
#include "support/Spill.h"
#include "tasktrail/records.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>
#include <optional>

namespace tasktrail {

struct StoredTask {
  /// From packId.
  uint64_t Number = 0, Parent = 0;
  uint64_t TimeNs = 0, RunNs = 0, CompileNs = 0;
  const records::Site *At = nullptr;
  const records::Stage *In = nullptr;
  /// For TaskStore::jobName.
  uint64_t Job = 0;
};

/// All tasks are added before the first is looked up.
class TaskStore {
public:
  StoredTask add(const records::Task &Added);

  std::optional<StoredTask> find(uint64_t Number);
  /// In no particular order.
  void forEachChild(uint64_t Parent,
                    llvm::function_ref<void(const StoredTask &)> Visit);
  std::optional<std::string> jobName(const StoredTask &Of);

private:
  /// Adjacent tasks of the store. Tasks come mostly in order of number, and
  /// siblings mostly together, so an index of runs is far smaller than the
  /// tasks themselves.
  struct Run {
    uint64_t Key = 0, Offset = 0, Count = 0;
    bool operator<(const Run &Other) const { return Key < Other.Key; }
  };
  class RunIndex {
  public:
    /// The task at Offset joins the latest run if that Continues it.
    void add(uint64_t Key, uint64_t Offset, bool Continues);
    /// By key.
    SpillVector<Run> &sorted();
    Run Latest;

  private:
    std::optional<Sorter<Run>> Unsorted{std::in_place};
    SpillVector<Run> Sorted;
  };
  using Place = std::pair<const records::Site *, const records::Stage *>;

  uint64_t saveJob(const records::JobRef *Job);
  /// Moves Offset to the next task.
  StoredTask read(uint64_t &Offset);

  SpillBuffer Tasks, JobNames;
  RunIndex ByNumber, ByParent;
  IdSet Parents;
  std::vector<Place> Places;
  llvm::DenseMap<Place, uint64_t> PlaceNumbers;
  /// A cache from a job's task to its saved name, so that few are saved twice.
  std::array<std::pair<uint64_t, uint64_t>, 4093> RecentJobs = {};
  Packer Packed;
};

} // namespace tasktrail

#endif
