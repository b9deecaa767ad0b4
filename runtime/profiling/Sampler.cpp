// Chooses each thread's signal, and handles its ticks.
//
// A thread is sampled with a signal that it does not block and that the program
// does not handle, so the program cannot be waiting for it there. SIGURG comes
// first: it is ignored by default and does not queue, so a tick is harmless
// even after the program has reset every handler. Real-time signals come next.
//
// A thread that blocks them all, as the workers of many pools do, borrows a
// real-time one. Should the program be sent that signal, it gets it back.

#include "profiling/Sampler.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "base/Message.h"
#include "base/Signals.h"
#include "core/LanePool.h"
#include "profiling/SignalStack.h"
#include "profiling/TickSource.h"
#include "unwind/Libunwind.h"
#include "unwind/Stacks.h"

namespace tasktrail::rt {

constexpr uint64_t LongestIdleNs = 50000000;

static void stopOwnTicks() { closeTickSource(ThisThread.Current->Sampler); }
TASKTRAIL_LISTEN(ThreadEnding, stopOwnTicks);

static void stopAllTicks() {
  for (Lane *L = firstLane(); L; L = L->NextOfAll)
    closeTickSource(L->Sampler);
}
TASKTRAIL_LISTEN(Reconfigured, stopAllTicks);

static void logSample(Lane &L, const ucontext_t &Context, uint64_t WeightNs) {
  uint64_t Task = L.Top->Task.task();
  size_t Depth = Task ? unwindSample(L.Walks, Context) : 0;
  if (!Task || !logModules(L.Walks.Frames, Depth))
    L.dropRecord();
  else
    L.write(record::Sample{L.now(), Task, WeightNs,
                           framesField(L.Walks.Frames, Depth),
                           L.Top->Task.job(), L.Top->Task.stage()});
}

static void useTick(Lane &L, siginfo_t *Info, void *Context) {
  // A timer is checked only at the scheduler's tick, so it may be late.
  uint64_t WeightNs =
      tickPeriodNs() * (1 + (Info->si_code == SI_TIMER ? Info->si_overrun : 0));
  if (L.Top->Flags & ScopeProfiled) {
    L.Sampler.IdleNs = 0;
    if (!isPaused())
      logSample(L, *static_cast<ucontext_t *>(Context), WeightNs);
  } else if ((L.Sampler.IdleNs += WeightNs) >= LongestIdleNs &&
             std::none_of(L.Bottom, L.Top, [](const Scope &Outer) {
               return Outer.Flags & ScopeProfiled;
             })) {
    closeTickSource(L.Sampler);
  }
  if (renewTickSource(L.Sampler))
    countLoss(Loss::SamplesLost);
}

static void takeSample(siginfo_t *Info, void *Context) {
  Lane &L = *ThisThread.Current;
  bool Entered = L.enter(Gate.OpenFor);
  // A lane that is summoned may not come to a hook for a long time.
  if (!Entered) {
    L.leave();
    Lock Guard;
    L.InHook = Entered = L.Generation == Process.Generation;
  }
  if (Entered)
    useTick(L, Info, Context);
  L.leave();
}

static void onTick(int Number, siginfo_t *Info, void *Context) {
  Lane *L = ThisThread.Current;
  bool HasLane =
      L && L->Generation == Gate.OpenFor.load(std::memory_order_acquire);
  if (!isTick(*Info)) {
    // A later handler of the program's may call the one that it replaced.
    if (isHandledBy(Number, onTick) && passOnSignal(*Info, Context) &&
        HasLane && L->Sampler.Signal == Number)
      closeTickSource(L->Sampler);
    return;
  }
  if (!HasLane || !L->Sampler.OwnStack)
    return;
  ++L->Sampler.Ticks;
  // A tick that lands in a hook is the runtime's time, not the task's.
  if (ThisThread.Busy)
    return;
  BusyGuard Busy;
  callOnOwnStack(L->Sampler, takeSample, Info, Context);
}

/// Takes back ticks that the program could otherwise get from sigwait.
static void discardPendingTicks(int Number) {
  siginfo_t Info;
  while (takePendingSignal(Number, &Info))
    if (!isTick(Info))
      return resendSignal(Info);
}

/// Stops the ticks, and returns true, if the program has begun to handle their
/// signal, or to block it on this thread.
static bool stopIfDisturbed(SamplerState &State) {
  if (!State.Source)
    return false;
  if (!isHandledBy(State.Signal, onTick)) {
    Lock Guard;
    for (Lane *L = firstLane(); L; L = L->NextOfAll)
      if (L->Sampler.Source && L->Sampler.Signal == State.Signal) {
        closeTickSource(L->Sampler);
        // That thread may be in the middle of a profiled slice.
        if (&L->Sampler != &State)
          countLoss(Loss::SamplesLost);
      }
    return true;
  }
  if (!isBlocked(State.Signal))
    return false;
  closeTickSource(State);
  discardPendingTicks(State.Signal);
  return true;
}

void checkSampler(Lane &L) {
  if (stopIfDisturbed(L.Sampler))
    countLoss(Loss::SamplesLost);
}

/// 0 if there is none. The highest two are left to Valgrind and QEMU.
static int chooseSignal() {
  if (!isBlocked(SIGURG) && claimSignal(SIGURG, onTick))
    return SIGURG;
  for (bool Borrow : {false, true})
    for (int Number = SIGRTMAX - 2; Number >= SIGRTMIN; --Number)
      if (isBlocked(Number) == Borrow && claimSignal(Number, onTick) &&
          (!Borrow || borrowSignal(Number)))
        return Number;
  return 0;
}

/// Returns why the thread cannot be sampled, or null.
static const char *startTicks(SamplerState &State) {
  if (const char *Fault = prepareSignalStack(State))
    return Fault;
  int Number = State.Source ? State.Signal.load() : chooseSignal();
  if (!Number)
    return "the program handles every signal that would do";
  long Error =
      State.Source ? renewTickSource(State) : openTickSource(State, Number);
  return Error ? describeError(Error) : nullptr;
}

void armSampler(Lane &L) {
  static std::atomic<bool> Warned;
  if (!Process.Given.SampleHz)
    return;
  static std::atomic<bool> WarnedOfStacks;
  if (!hasLibunwind() && !WarnedOfStacks.exchange(true))
    warn("cannot use %s%s, so each sample has only its innermost frame",
         libunwind::FileName, libunwind::load ? "" : " in a static link");
  SamplerState &State = L.Sampler;
  State.IdleNs = 0;
  // A lane that was reclaimed still has the source of its last thread.
  if (State.ThreadId != L.ThreadId)
    closeTickSource(State);
  stopIfDisturbed(State);
  const char *Fault = startTicks(State);
  if (!Fault)
    return;
  closeTickSource(State);
  if (!Warned.exchange(true))
    warn("cannot sample a profiled task: %s", Fault);
  countLoss(Loss::SamplesLost);
}

} // namespace tasktrail::rt
