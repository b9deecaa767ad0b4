// A lane's slow paths: more scopes, more rows and more task numbers.

#include "core/Lane.h"
#include "base/Listeners.h"
#include "log/Numbers.h"

namespace tasktrail::rt {

bool Lane::growScopes() {
  size_t Depth = Top - Bottom;
  size_t Shown = Ceiling - Bottom;
  size_t Known = ScopeMemory.Size / sizeof(Scope);
  if (!ScopeMemory.extend(std::max(ScopeMemory.Size, 32 * sizeof(Scope))))
    return false;
  Bottom = reinterpret_cast<Scope *>(ScopeMemory.Data);
  Top = Bottom + Depth;
  Ceiling = Bottom + Shown;
  Roof = Bottom + ScopeMemory.Size / sizeof(Scope) - 1;
  for (Scope *Fresh = Bottom + Known; Fresh <= Roof; ++Fresh)
    Fresh->Row = &Rows.UnreadScope;
  return true;
}

void Lane::raiseCeiling() {
  while (Ceiling < Top)
    (++Ceiling)->Row = Rows.addScopeRow();
}

void Lane::forgetRows() {
  Rows.restart(Number);
  for (; Ceiling != Bottom; --Ceiling)
    Ceiling->Row = &Rows.UnreadScope;
}

/// Blocks start small, so that the numbers in a small log are small too.
void Lane::takeTaskBlock() {
  TaskBlockSize = std::clamp(TaskBlockSize * 2, 8U, 4096U);
  NextTask = NextTaskNumber.fetch_add(TaskBlockSize, std::memory_order_relaxed);
  EndOfTasks = NextTask + TaskBlockSize;
}

void Lane::checkStack(HookCall Hook) {
  if (Top->Frame.Stack == Anchor::None ||
      Top->Frame.standingAt(Hook) == Standing::Live)
    return;
  StrayHook = Hook;
  notifyListeners(Occasion::StackMoved);
}

void Lane::dropRecord() { ++share(Top->Task.stage()).Dropped; }

} // namespace tasktrail::rt
