// The gate has a page to itself, which the kernel can wipe in a forked child.

#include "base/Gate.h"
#include "base/Settings.h"

namespace tasktrail::rt {

GatePage Gate;
__thread ThreadState ThisThread;

static void updateQuickGate() {
  Gate.QuickFor = Process.Paused || !TicksAreCycles ? 0 : Gate.OpenFor.load();
  // Tested again, so that a pause on another thread is never overwritten.
  if (Process.Paused)
    Gate.QuickFor = 0;
}

void openGate() {
  Gate.OpenFor = isToolWaiting() ? 0 : Process.Generation;
  updateQuickGate();
  // Tested again, since the tool may have shut the gate in between.
  if (isToolWaiting())
    Gate.OpenFor = Gate.QuickFor = 0;
}

void setPaused(bool Paused) {
  Process.Paused = Paused;
  updateQuickGate();
}

} // namespace tasktrail::rt
