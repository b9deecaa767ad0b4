// The usual way into and out of a hook. SlowEntry.cpp has the other way in.

#include "core/LaneGuard.h"

namespace tasktrail::rt {

/// Null if the hook must take the slow way.
[[gnu::always_inline]] static inline Lane *tryEnter() {
  Lane *L = ThisThread.Current;
  if (TASKTRAIL_UNLIKELY(!L || ThisThread.Busy))
    return nullptr;
  setBusy(true);
  if (TASKTRAIL_LIKELY(L->enter(Gate.OpenFor)))
    return L;
  L->leave();
  setBusy(false);
  return nullptr;
}

Lane *LaneGuard::enter() {
  Lane *L = tryEnter();
  return TASKTRAIL_LIKELY(L) ? L : enterSlowly();
}

TASKTRAIL_RARE static Lane *checkStackOf(Lane *L, HookCall Hook) {
  if (L)
    L->checkStack(Hook);
  return L;
}

Lane *LaneGuard::enterFrom(HookCall Hook) {
  Lane *L = tryEnter();
  if (TASKTRAIL_LIKELY(L && L->Top->Frame.surelyEncloses(Hook)))
    return L;
  return checkStackOf(L ? L : enterSlowly(), Hook);
}

TASKTRAIL_RARE static void leaveSlowly(Lane &L) {
  // A thread that is ending has given its lane away.
  if (&L == ThisThread.Current) {
    L.Rows.settle();
    L.leave();
  }
  if (ThisThread.LockDepth)
    Lock::release();
  TASKTRAIL_ASSERT(ThisThread.Busy && !ThisThread.LockDepth);
  setBusy(false);
}

void LaneGuard::leave(Lane *L) {
  if (TASKTRAIL_UNLIKELY(!L))
    return;
  if (TASKTRAIL_UNLIKELY(L != ThisThread.Current || ThisThread.LockDepth ||
                         !L->Rows.isSettled()))
    return leaveSlowly(*L);
  TASKTRAIL_ASSERT(ThisThread.Busy);
  L->leave();
  setBusy(false);
}

} // namespace tasktrail::rt
