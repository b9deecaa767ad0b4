// The slow way into a hook: the process's first, a thread's first, or any while
// the gate is shut.

#include "core/LaneGuard.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/LanePool.h"
#include "core/Lifecycle.h"
#include <utility>

namespace tasktrail::rt {

/// A later destructor of the thread may run hooks, and takes a lane again.
static void onThreadExit(void * /*Value*/) {
  // A thread that was cancelled inside a hook is still Busy. Its lane may be
  // half changed, and is not reused.
  if (LaneGuard L(LaneGuard::AnyFrame); L) {
    notifyListeners(Occasion::ThreadEnding);
    releaseLane(*L);
  }
}

/// glibc has room in each thread for this many keys, and calls calloc for more.
constexpr pthread_key_t KeysWithoutMalloc = 32;

/// Returns false if onThreadExit cannot be arranged.
static bool watchThreadExit(Lane &L) {
  static pthread_key_t Key;
  static bool Tried;
  static bool Usable;
  KeepErrno Keep;
  Lock Guard;
  if (!std::exchange(Tried, true) &&
      pthread_key_create(&Key, onThreadExit) == 0) {
    Usable = Key < KeysWithoutMalloc;
    if (!Usable)
      pthread_key_delete(Key);
  }
  return Usable && pthread_setspecific(Key, &L) == 0;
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
  if (!HadLane && !watchThreadExit(*L))
    reclaimAfterThread(*L);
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
