// Stages: their names and numbers.

#ifndef TASKTRAIL_RUNTIME_CORE_STAGES_H
#define TASKTRAIL_RUNTIME_CORE_STAGES_H

#include "core/Sites.h"

namespace tasktrail::rt {

struct Stage : CatalogEntry {
  Text Name;
  /// Whether the `stages` option, if there is one, names it.
  bool Selected = false;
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
