// Walks the section that TASKTRAIL_LISTEN fills, between the linker's marks.

#include "base/Listeners.h"
#include "base/Assert.h"
#include "base/Gate.h"

namespace tasktrail::rt {

[[gnu::visibility("hidden")]] extern const Listener
    FirstListener[] asm("__start_tasktrail_listeners");
[[gnu::visibility("hidden")]] extern const Listener
    EndOfListeners[] asm("__stop_tasktrail_listeners");

void notifyListeners(Occasion When) {
  TASKTRAIL_ASSERT(When >= Occasion::ThreadEnding
                       ? ThisThread.Current != nullptr
                       : ThisThread.LockDepth != 0);
  for (const Listener *Each = FirstListener; Each != EndOfListeners; ++Each)
    if (Each->When == When)
      Each->Call();
}

} // namespace tasktrail::rt
