// Chooses tasks as they are spawned, and says at exit if an option chose none.

#include "profiling/Selection.h"
#include "base/Listeners.h"
#include "core/Stages.h"
#include "log/Log.h"
#include <stdio.h>

namespace tasktrail::rt {

static std::atomic<bool> AnyChosen;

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
  if (!AnyChosen.load(std::memory_order_relaxed))
    AnyChosen = true;
  return true;
}

namespace {
/// A comma list for a message, which ends in "..." if it gets too long.
class ShortList {
public:
  void add(std::string_view Item) {
    if (Size >= Limit)
      return;
    int Shown = static_cast<int>(std::min(Item.size(), LongestItem));
    Size += snprintf(Chars + Size, sizeof(Chars) - Size, "%s%.*s",
                     Size ? ", " : "", Shown, Item.data());
    if (Size >= Limit)
      snprintf(Chars + Size, sizeof(Chars) - Size, ", ...");
  }
  const char *text() const { return Size ? Chars : "none"; }
  bool empty() const { return !Size; }

private:
  static constexpr size_t Limit = 400;
  static constexpr size_t LongestItem = 80;

  char Chars[Limit + LongestItem + 16];
  size_t Size = 0;
};
} // namespace

static bool selectsAnyStage(std::string_view Item) {
  for (uint32_t Number = OverflowStage + 1; Number != stageCount(); ++Number)
    if (selection::itemSelects(Item, StagesByNumber[Number]->Name.view()))
      return true;
  return false;
}

/// Says on stderr if an option chose nothing, and what there was to choose.
static void reportUnmatchedSelection() {
  // A forked child sees only a part of the work.
  if (!Process.Profiling || Process.LogGeneration != 1)
    return;
  ShortList Unmatched;
  std::string_view Wanted = Process.Given.Stages;
  for (std::string_view Item; !(Item = selection::takeItem(Wanted)).empty();)
    if (!selectsAnyStage(Item))
      Unmatched.add(Item);
  if (AnyChosen && Unmatched.empty())
    return;
  ShortList Existing;
  for (uint32_t Number = OverflowStage + 1; Number != stageCount(); ++Number)
    Existing.add(StagesByNumber[Number]->Name.view());
  if (!Unmatched.empty()) {
    warn("no task matched the stage selection %s; the stages were: %s",
         Unmatched.text(), Existing.text());
    return;
  }
  ShortList Conditions;
  for (std::string_view Given :
       {Process.Given.Stages, Process.Given.Jobs, Process.Given.Seconds})
    if (!Given.empty())
      Conditions.add(Given);
  warn("no task matched the selection %s; the stages were: %s",
       Conditions.empty() ? "task_limit" : Conditions.text(), Existing.text());
}
TASKTRAIL_LISTEN(Exiting, reportUnmatchedSelection);

/// A forked child has a task_limit of its own.
static void renewTaskLimits() {
  OtherStages.Taken = 0;
  for (uint32_t Number = OverflowStage + 1; Number != stageCount(); ++Number)
    StagesByNumber[Number]->Taken = 0;
}
TASKTRAIL_LISTEN(Forked, renewTaskLimits);

} // namespace tasktrail::rt
