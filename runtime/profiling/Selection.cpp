// Chooses tasks as they are spawned.

#include "profiling/Selection.h"
#include "base/Listeners.h"
#include "core/Stages.h"
#include "log/Log.h"
#include "profiling/Unmatched.h"

namespace tasktrail::rt {

bool chooseForProfiling(uint32_t Number, bool JobSelected) {
  const Options &Given = Process.Given;
  Stage &Candidate = stageByNumber(Number);
  if (!Candidate.mayChoose(JobSelected))
    return false;
  if (!Given.Seconds.empty() &&
      !selection::selectsNumber(Given.Seconds, selection::ListKind::Seconds,
                                runNanoseconds()))
    return false;
  if (Given.TaskLimit) {
    uint32_t Taken = Candidate.Taken.load(std::memory_order_relaxed);
    do {
      if (Taken >= Given.TaskLimit)
        return false;
    } while (!Candidate.Taken.compare_exchange_weak(Taken, Taken + 1,
                                                    std::memory_order_relaxed));
  }
  if (!Candidate.Chosen.load(std::memory_order_relaxed) &&
      !Candidate.Chosen.exchange(true))
    noteChosenStage(Candidate);
  return true;
}

/// Each log has a task_limit of its own.
static void renewTaskLimits() {
  OtherStages.Taken = 0;
  for (uint32_t Number = OverflowStage + 1; Number != stageCount(); ++Number)
    StagesByNumber[Number]->Taken = 0;
}
TASKTRAIL_LISTEN(LogDropped, renewTaskLimits);

bool isJobChosen(const Text &Name) {
  return selection::selectsName(Process.Given.Jobs, Name.view());
}

} // namespace tasktrail::rt
