// The hooks around a call in which the thread may block.
//
// A wait shows in its scope's row while it lasts, which costs the log no room.
// It gets a record only if it turns out to have held the thread up.

#include "base/Listeners.h"
#include "core/LaneGuard.h"
#include "tasks/Slices.h"
#include <sys/resource.h>
#include <utility>

namespace tasktrail::rt {

/// A call that returns sooner had no time to leave the CPU and come back.
constexpr uint64_t ShortestWaitNs = 1000;

/// How often the thread has left the CPU of its own accord, plus one.
static uint64_t countSleeps() {
  rusage Counts = {};
  sys(SYS_getrusage, RUSAGE_THREAD, &Counts);
  return Counts.ru_nvcsw + 1;
}

static void forgetSleeps() { ThisThread.Current->Sleeps = 0; }
TASKTRAIL_LISTEN(LaneSummoned, forgetSleeps);

/// Charges the top scope, a wait.
TASKTRAIL_RARE static void endBlocking(Lane &L) {
  Scope &Open = *L.Top;
  uint64_t Now = L.now();
  uint64_t Compiled = Open.slice().Compiled - Open.Compiled;
  uint64_t Own = Now - Open.Start - Open.Nested - Compiled;
  if (toNanoseconds(Own) < ShortestWaitNs)
    return;
  uint64_t SleepsBefore = std::exchange(L.Sleeps, 0);
  // Taking a free lock seems slow too, if the thread is preempted meanwhile.
  if (Open.Origin->Flags & SiteLock &&
      (L.Sleeps = countSleeps()) == SleepsBefore)
    return;
  if (Open.Task.task())
    L.write(record::Wait{Now, Open.Task.task(), Open.Task.job(),
                         Open.Origin->Number, Now - Open.Start, Own});
}

/// The slice that a wait would be charged to. Null if the log does not follow
/// its task, or if it is in a wait already: the outer one is nearer the user's
/// own code.
static Scope *sliceToBlock(Lane &L) {
  if (!Process.Logging || !(L.Top->Task.task() | L.Top->Task.job()))
    return nullptr;
  Scope *Open = L.Top;
  for (bool InCompile = false; !(Open->Flags & ScopeSlice); --Open) {
    InCompile |= Open->Kind == ScopeKind::Compile;
    if (Open->Kind == ScopeKind::Blocked && !InCompile)
      return nullptr;
  }
  return Open->Flags & ScopeUncounted ? nullptr : Open;
}

/// The lane has a scope and a row to spare.
[[gnu::always_inline]] static inline tasktrail_mark
beginBlocking(Lane &L, Site &Origin, uint64_t SliceCompiled, uint64_t Now) {
  Scope &Open = *L.Top;
  Open.Origin = &Origin;
  Open.Compiled = SliceCompiled;
  Open.Before.Charge = endBlocking;
  Open.Start = Now;
  Open.Row->Site = Origin.Number;
  Open.show();
  return L.depth();
}

TASKTRAIL_RARE static tasktrail_mark beginSlowly(tasktrail_site *Handle) {
  // A thread that has never had a task needs no lane just to wait.
  if (!ThisThread.Current && Gate.Settled.load(std::memory_order_acquire))
    return 0;
  LaneGuard L;
  Scope *Slice = L ? sliceToBlock(*L) : nullptr;
  Site *Origin = Slice ? siteToRecord(Handle) : nullptr;
  if (!Origin || !logSite(*Origin))
    return 0;
  uint64_t Compiled = Slice->Compiled;
  if (!pushInnerScope(*L, ScopeKind::Blocked, 0))
    return 0;
  L->showTop();
  if (Origin->Flags & SiteLock && !L->Sleeps)
    L->Sleeps = countSleeps();
  return beginBlocking(*L, *Origin, Compiled, L->now());
}

TASKTRAIL_RARE static void endSlowly(tasktrail_mark Mark) {
  if (LaneGuard L(LaneGuard::AnyFrame); L)
    popTo(*L, Mark);
}

} // namespace tasktrail::rt

using namespace tasktrail;
using namespace tasktrail::rt;

tasktrail_mark __tasktrail_wait(tasktrail_site *Handle) noexcept {
  tasktrail_mark Mark = 0;
  HookCall Hook = {TASKTRAIL_CALLER_STACK};
  auto Attempt = [&](Lane &L) {
    Scope *Slice = sliceToBlock(L);
    if (!Slice)
      return true;
    Site *Origin = knownSite(Handle);
    if (!Origin || !Origin->isLogged() || L.Top >= L.Ceiling ||
        (Origin->Flags & SiteLock && !L.Sleeps))
      return false;
    // A wait is what follows an error in a server's loop, and must not be
    // charged to the job that it abandoned.
    if (!L.Top->Frame.surelyEncloses(Hook))
      return false;
    startInnerScope(L, *++L.Top, ScopeKind::Blocked, 0);
    Mark = beginBlocking(L, *Origin, Slice->Compiled, L.now(readCycles()));
    return true;
  };
  return tryQuickly(Attempt) ? Mark : beginSlowly(Handle);
}

void __tasktrail_end_wait(tasktrail_mark Mark) noexcept {
  auto Attempt = [&](Lane &L) {
    Scope &Open = *L.Top;
    if (L.depth() != Mark || !Open.is(ScopeKind::Blocked) || Open.Nested ||
        Open.below().Flags & ScopeOrphaned ||
        toNanoseconds(L.now(readCycles()) - Open.Start) >= ShortestWaitNs)
      return false;
    Open.hide();
    Open.Row->Site = 0;
    --L.Top;
    return true;
  };
  if (!tryQuickly(Attempt))
    endSlowly(Mark);
}
