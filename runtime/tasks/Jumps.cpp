// A longjmp is seen at its call or at its setjmp, if either is instrumented. If
// neither is, the next hook finds that the top scope's frame is gone.
//
// A switch of stacks is only reported. What the other stack has open is not
// known, so no scope is touched.

#include "tasks/Jumps.h"
#include "base/Listeners.h"
#include "base/Message.h"
#include "core/LaneGuard.h"
#include "tasks/Slices.h"
#include <signal.h>
#include <utility>

namespace tasktrail::rt {

using format::ScopeExit;

void logFailure(Lane &L, Token Task) {
  if (Task.task())
    L.write(record::Failure{L.now(), Task.task(), Task.job()});
}

void failTo(Lane &L, tasktrail_mark Depth, ScopeExit How) {
  L.Exit = How;
  L.HasJumped |= How == ScopeExit::Longjmp && L.depth() >= Depth;
  while (L.depth() >= Depth) {
    if (L.Top->Flags & ScopeLogged)
      logFailure(L, L.Top->Task);
    popScope(L);
  }
  L.Exit = ScopeExit::Return;
  popTo(L, Depth);
}

/// The number of the site of a job or a compile, and else 0.
static uint32_t siteNumberOf(Scope &Open) {
  bool Known = Open.Flags & ScopeClosesJob || Open.is(ScopeKind::Compile);
  return Known && Open.Origin->isLogged() ? Open.Origin->Number : 0;
}

static void reportSwitch(Lane &L) {
  Token Task = L.Top->Task;
  L.LastSwitched = Task;
  static std::atomic<bool> Warned;
  if (Process.Logging)
    L.write(record::StackSwitch{L.now(), Task.task(), Task.job(),
                                siteNumberOf(*L.Top), Task.stage()});
  else if (!Warned.exchange(true))
    warn("unknown_stack_switch: a thread changed stacks inside a task, so work "
         "may be charged to the wrong job; name the function that switches in "
         "a 'switches' rule");
}

/// The jump was some time after the thread's previous hook. A short gap is
/// taken for the scope's last work, and a long one for the thread lying idle.
static void endUnseenJump(Lane &L, tasktrail_mark Depth) {
  constexpr uint64_t LongestWorkNs = 50'000'000;
  Scope &First = L.Bottom[Depth];
  uint64_t Gap = std::max(readTicks(), L.LastTicks) - L.LastTicks;
  L.ClockHeld = toNanoseconds(Gap) >= LongestWorkNs;
  if (Process.Logging && First.Task.stage())
    L.write(record::UnseenJump{L.now(), First.Task.task(), First.Task.job(),
                               siteNumberOf(First), First.Task.stage(), Gap});
  failTo(L, Depth, ScopeExit::Longjmp);
  L.ClockHeld = false;
}

/// The depth of the lowest of the top scopes that pass the test, or one more
/// than the lane's.
template <class Test> static tasktrail_mark lowestOfTop(Lane &L, Test Passes) {
  Scope *Open = L.Top;
  while (Open != L.Bottom && Passes(Open->Frame))
    --Open;
  return L.markOf(Open) + 1;
}

static bool isOnSignalStack() {
  stack_t Current = {};
  return !sys(SYS_sigaltstack, nullptr, &Current) &&
         Current.ss_flags & SS_ONSTACK;
}

static void followStack() {
  Lane &L = *ThisThread.Current;
  tasktrail_mark Depth = lowestOfTop(L, [&](const Anchor &Frame) {
    return Frame.standingAt(L.StrayHook) == Standing::Abandoned;
  });
  bool Jumped = Depth <= L.depth();
  if ((!Jumped && L.LastSwitched.isSameTask(L.Top->Task)) || isOnSignalStack())
    return;
  if (Jumped)
    endUnseenJump(L, Depth);
  else
    reportSwitch(L);
}
TASKTRAIL_LISTEN(StackMoved, followStack);

/// The jump may have been the thread's last act.
static void followStackAtExit() {
  if (Lane *L = ThisThread.Current; L && L->Generation == Process.Generation)
    L->checkStack({TASKTRAIL_CALLER_STACK});
}
TASKTRAIL_LISTEN(Exiting, followStackAtExit);

void jumpTo(Lane &L, uintptr_t Stack) {
  failTo(L,
         lowestOfTop(L,
                     [&](const Anchor &Frame) {
                       return Frame.Stack < Stack &&
                              Frame.mayShareStackWith(Stack);
                     }),
         ScopeExit::Longjmp);
}

void landAt(Lane &L, tasktrail_mark Depth, uintptr_t Stack) {
  if (L.Top->Frame.mayShareStackWith(Stack))
    failTo(L, Depth + 1, ScopeExit::Longjmp);
  else if (!L.LastSwitched.isSameTask(L.Top->Task))
    reportSwitch(L);
}

void endAbandonedAbove(Lane &L, tasktrail_mark Mark) {
  tasktrail_mark Depth = Mark + 1;
  while (Depth <= L.depth() &&
         L.Bottom[Depth].Frame.isSameAs(L.Bottom[Mark].Frame))
    ++Depth;
  if (Depth <= L.depth())
    endUnseenJump(L, Depth);
}

void explainMismatch(Lane &L, tasktrail_mark Mark) {
  // What passed for a longjmp out of the scope was a switch of stacks.
  if (Mark > L.depth()) {
    if (std::exchange(L.HasJumped, false))
      reportSwitch(L);
    return;
  }
  Scope &Ending = L.Bottom[Mark];
  if (Ending.Frame.isSameAs(Ending.below().Frame) ||
      Ending.Frame.isSameAs(L.Top->Frame))
    return;
  if (L.Top->Frame.standingAt({Ending.Frame.Stack + 1}) != Standing::Abandoned)
    return reportSwitch(L);
  endAbandonedAbove(L, Mark);
}

} // namespace tasktrail::rt
