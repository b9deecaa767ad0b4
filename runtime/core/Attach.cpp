// A log can be changed for another only while no thread is writing to it. No
// hook waits for that, since a thread may be stopped inside one until this very
// thread goes on, as under a garbage collector. Instead the gate stays shut, so
// that later hooks run under the Lock, and each of them looks again.

#include "core/Attach.h"
#include "base/Gate.h"
#include "core/LanePool.h"
#include "core/Lifecycle.h"
#include "log/Log.h"
#include "tasktrail/detail/abi.h"

#define TASKTRAIL_NOTE_TYPE_OF(Version) #Version
#define TASKTRAIL_NOTE_TYPE(Version) TASKTRAIL_NOTE_TYPE_OF(Version)

// clang-format off
asm(".pushsection .note.tasktrail, \"a\", %note\n"
    ".balign 4\n"
    ".long 2f - 1f, 8, " TASKTRAIL_NOTE_TYPE(TASKTRAIL_CONTROL_VERSION) "\n"
    "1: .asciz \"" TASKTRAIL_CONTROL_NOTE "\"\n"
    "2: .balign 4\n"
    ".quad tasktrail_control - .\n"
    ".popsection");
// clang-format on

namespace tasktrail::rt {

[[gnu::used]] ControlBlock<void *> Control = {&__tasktrail_on,   &Gate, 0, 0, 0,
                                              ControlState::Off, 0,     {}};

/// A thread that was cancelled in a hook, or that a signal handler took out of
/// one, never leaves it. The program must not run under the Lock for ever.
constexpr uint32_t MostLooks = 200000;

static void serveRequest() TASKTRAIL_NEEDS_LOCK {
  static uint32_t Looks;
  static char Options[sizeof(Control.Options)];
  uint8_t Asked = __atomic_load_n(&Control.Asked, __ATOMIC_ACQUIRE);
  bool Quiet = summonLanes();
  if (!Quiet && ++Looks != MostLooks)
    return;
  Looks = 0;
  copyBytes(Options, Control.Options, sizeof(Options) - 1);
  std::atomic_thread_fence(std::memory_order_acquire);
  if (Asked % 2 || Asked != __atomic_load_n(&Control.Asked, __ATOMIC_RELAXED))
    return;
  if (Quiet)
    reconfigureProcess(Options);
  Control.GaveUp = !Quiet;
  __atomic_store_n(&Control.Answered, Asked, __ATOMIC_RELEASE);
}

void serveTool() {
  if (isToolWaiting())
    serveRequest();
  if (!isLogBuffered())
    openGate();
  if (Process.Logging || Process.Enabled)
    return;
  // The tool sets the flag after it has asked, so one of the two sets it last.
  __atomic_store_n(&__tasktrail_on, 0, __ATOMIC_SEQ_CST);
  if (isToolWaiting())
    __atomic_store_n(&__tasktrail_on, 1, __ATOMIC_RELAXED);
}

} // namespace tasktrail::rt
