// The slow way into a hook: the process's first, a thread's first, or any while
// the gate is shut.

#include "core/LaneGuard.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/LanePool.h"
#include "core/Lifecycle.h"

namespace tasktrail::rt {

/// A later destructor of the thread may run hooks, and takes a lane again.
static void onThreadExit(void * /*Value*/) {
  // A thread that was cancelled inside a hook is still Busy. Its lane may be
  // half changed, and is not reused.
  if (LaneGuard L; L) {
    notifyListeners(Occasion::ThreadEnding);
    releaseLane(*L);
  }
}

static void watchThreadExit(Lane &L) {
  static pthread_key_t Key;
  static bool HasKey;
  KeepErrno Keep;
  {
    Lock Guard;
    if (!HasKey && !(HasKey = pthread_key_create(&Key, onThreadExit) == 0))
      return;
  }
  pthread_setspecific(Key, &L);
}

Lane *LaneGuard::enterSlowly() {
  auto IsOn = [] { return __atomic_load_n(&__tasktrail_on, __ATOMIC_ACQUIRE); };
  if (!IsOn())
    return nullptr;
  if (ThisThread.Busy) {
    noteSkippedHook();
    return nullptr;
  }
  setBusy(true);
  settleProcess();
  bool HadLane = ThisThread.Current;
  Lane *L = IsOn() ? acquireLane() : nullptr;
  if (!L) {
    setBusy(false);
    return nullptr;
  }
  if (!HadLane)
    watchThreadExit(*L);
  loadUnwinder();
  // While the log is buffered, hooks run under the Lock, which the destructor
  // releases.
  if (!Gate.OpenFor.load(std::memory_order_acquire))
    Lock::acquire();
  if (L->Pass.load(std::memory_order_relaxed) != Process.Generation) {
    L->Pass.exchange(Process.Generation);
    notifyListeners(Occasion::LaneSummoned);
  }
  return L;
}

} // namespace tasktrail::rt
