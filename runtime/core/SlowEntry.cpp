// The slow way into a hook: the process's first, a thread's first, or any while
// the gate is shut.

#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/Attach.h"
#include "core/LaneGuard.h"
#include "core/LanePool.h"
#include "core/Lifecycle.h"
#include <utility>

namespace tasktrail::rt {

static void endThread(Lane &L) {
  notifyListeners(Occasion::ThreadEnding);
  releaseLane(L);
}

/// A later destructor of the thread may run hooks, and takes a lane again.
static void onThreadExit(void * /*Value*/) {
  // A thread that was cancelled inside a hook is still Busy. Its lane may be
  // half changed, and is not reused.
  if (LaneGuard L(LaneGuard::AnyFrame); L) {
    endThread(*L);
  } else if (ThisThread.Current && !ThisThread.Busy) {
    // The process has been detached, and a later attach can use the lane.
    BusyGuard Busy;
    settleProcess();
    Lock Guard;
    endThread(*acquireLane());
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
  Lane *L = nullptr;
  bool Summoned = false;
  {
    Lock Guard;
    serveTool();
    bool HadLane = ThisThread.Current;
    if (IsOn() && (L = acquireLane())) {
      if (!HadLane && !watchThreadExit(*L))
        reclaimAfterThread(*L);
      Summoned = L->Pass.exchange(Process.Generation) != Process.Generation;
      L->InHook = true;
      // While the gate is shut, hooks run under the Lock, which the destructor
      // releases.
      if (!Gate.OpenFor)
        Lock::acquire();
    }
  }
  if (Summoned)
    notifyListeners(Occasion::LaneSummoned);
  if (!L)
    setBusy(false);
  return L;
}

} // namespace tasktrail::rt
