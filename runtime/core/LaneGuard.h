// The way into the runtime, which every hook takes.

#ifndef TASKTRAIL_RUNTIME_CORE_LANEGUARD_H
#define TASKTRAIL_RUNTIME_CORE_LANEGUARD_H

#include "base/Gate.h"
#include "core/Lane.h"
#include "log/Log.h"

namespace tasktrail::rt {

/// The hooks that every task takes first try their common case, in code that
/// calls nothing and so saves no registers. Attempt gets the lane, and returns
/// false, having changed nothing, if it needs the general way.
template <class Function>
[[gnu::always_inline]] inline bool tryQuickly(Function Attempt) {
  Lane *L = ThisThread.Current;
  if (TASKTRAIL_UNLIKELY(!L || ThisThread.Busy))
    return false;
  setBusy(true);
  bool Done = TASKTRAIL_LIKELY(L->enter(Gate.QuickFor)) && Attempt(*L);
  L->leave();
  setBusy(false);
  return TASKTRAIL_LIKELY(Done);
}

/// The thread's lane, for as long as this lives. There is none if nothing is
/// being recorded, or if the thread is in a hook already.
class LaneGuard {
public:
  /// Ends the scopes that the hook proves abandoned.
  [[gnu::always_inline]] explicit LaneGuard(
      HookCall Hook = {TASKTRAIL_CALLER_STACK})
      : L(enterFrom(Hook)) {}
  /// For a hook that ends a scope. It may be a tail call, and so be above it.
  enum Unchecked : uint8_t { AnyFrame };
  [[gnu::always_inline]] explicit LaneGuard(Unchecked) : L(enter()) {}
  LaneGuard(const LaneGuard &) = delete;
  [[gnu::always_inline]] ~LaneGuard() { leave(L); }

  explicit operator bool() const { return L; }
  Lane *operator->() const { return L; }
  Lane &operator*() const { return *L; }

private:
  static Lane *enter();
  static Lane *enterFrom(HookCall Hook);
  [[gnu::cold]] static Lane *enterSlowly();
  static void leave(Lane *L);

  Lane *L;
};

/// In a hook, starts the run if the log is still buffered.
inline void startRunIfBuffered() {
  if (TASKTRAIL_UNLIKELY(ThisThread.LockDepth))
    startRun();
}

} // namespace tasktrail::rt

#endif
