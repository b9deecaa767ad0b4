// The way into the runtime, which every hook takes.

#ifndef TASKTRAIL_RUNTIME_HOOK_H
#define TASKTRAIL_RUNTIME_HOOK_H

#include "Lane.h"

namespace tasktrail::rt {

inline void setBusy(bool Busy) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  ThisThread.Busy = Busy;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// For code that takes the Lock but needs no lane.
struct BusyScope {
  BusyScope() { setBusy(true); }
  BusyScope(const BusyScope &) = delete;
  ~BusyScope() { setBusy(false); }
};

/// Whether the thread can use its lane with no more ado.
inline bool isReady(const Lane *L) {
  return L && !ThisThread.Busy &&
         L->Pass.load(std::memory_order_relaxed) ==
             Gate.OpenFor.load(std::memory_order_acquire);
}

/// The hooks that every task takes first try their common case, in code that
/// calls nothing and so saves no registers. Attempt gets the lane, and returns
/// false, having changed nothing, if it needs the general way.
template <class Function>
[[gnu::always_inline]] inline bool tryQuickly(Function Attempt) {
  Lane *L = ThisThread.Current;
  if (TASKTRAIL_UNLIKELY(!isReady(L) || !TicksAreCycles || isPaused()))
    return false;
  setBusy(true);
  bool Done = Attempt(*L);
  setBusy(false);
  return TASKTRAIL_LIKELY(Done);
}

/// The thread's lane, for as long as this lives. There is none if nothing is
/// being recorded, or if the thread is in a hook already.
class Hook {
public:
  Hook() : L(ThisThread.Current) {
    if (TASKTRAIL_LIKELY(isReady(L)))
      setBusy(true);
    else
      L = enterSlowly();
  }
  Hook(const Hook &) = delete;
  ~Hook() {
    if (TASKTRAIL_UNLIKELY(!L))
      return;
    if (TASKTRAIL_UNLIKELY(ThisThread.LockDepth))
      Lock::release();
    setBusy(false);
  }

  explicit operator bool() const { return L; }
  Lane *operator->() const { return L; }
  Lane &operator*() const { return *L; }

private:
  [[gnu::cold]] static Lane *enterSlowly();

  Lane *L;
};

/// In a hook, starts the run if the log is still held.
inline void startRunIfHeld() {
  if (TASKTRAIL_UNLIKELY(ThisThread.LockDepth))
    startRun();
}

/// A hook that finds its thread busy can take no lock to count itself. This
/// moves their number to the losses.
void countSkippedHooks();

} // namespace tasktrail::rt

#endif
