// Stages: their names and numbers.

#ifndef TASKTRAIL_RUNTIME_CORE_STAGES_H
#define TASKTRAIL_RUNTIME_CORE_STAGES_H

#include "core/Sites.h"

namespace tasktrail::rt {

struct Stage : CatalogEntry {
  Text Name;
  /// Whether the `stages` option, if there is one, names it.
  bool Selected = false;
  /// Whether a task of it has been chosen.
  std::atomic<bool> Chosen = false;
  /// How much of task_limit is used.
  std::atomic<uint32_t> Taken = 0;

  /// False if chooseForProfiling is sure to refuse.
  bool mayChoose(bool JobSelected) const {
    const Options &Given = Process.Given;
    return Selected && (Given.Jobs.empty() || JobSelected) &&
           (!Given.TaskLimit ||
            Taken.load(std::memory_order_relaxed) < Given.TaskLimit);
  }
};

constexpr uint32_t OverflowStage = 1;
[[gnu::visibility("hidden")]] extern Stage OtherStages;
[[gnu::visibility("hidden")]] extern Stage *StagesByNumber[format::MaxStages];

/// Never 0. Past the limit, it is the number of the stage that sums the rest.
uint32_t stageNamed(const Text &Name);

/// A lane's recent stages, by a few bytes of their names. Comparing one name is
/// quicker than hashing it.
class RecentStages {
public:
  /// As stageNamed. Name is not empty.
  uint32_t find(const Text &Name) {
    const Stage *&Recent =
        Stages[(Name.Size + Name.Data[0] * 5 + Name.Data[Name.Size - 1] * 3) %
               std::size(Stages)];
    if (TASKTRAIL_LIKELY(Recent && Recent->Name == Name))
      return Recent->Number;
    uint32_t Number = stageNamed(Name);
    Recent = StagesByNumber[Number];
    return Number;
  }

private:
  const Stage *Stages[32] = {};
};

/// The stage of tasks that have no other: the site's file and line.
[[gnu::cold]] uint32_t nameStageAfter(Site &Origin);

inline Stage &stageByNumber(uint32_t Number) {
  return Number == OverflowStage ? OtherStages : *StagesByNumber[Number];
}
/// No stage has this number or a higher one.
uint32_t stageCount();

/// Returns whether the definition is in the log.
bool logStage(Stage &Entry);

} // namespace tasktrail::rt

#endif
