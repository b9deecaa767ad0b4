// The sources of ticks, a perf event or a CPU timer, and their signal handler.
//
// Both sources raise their signal on the way back to user code, never inside a
// system call, so the program sees no EINTR. Neither uses up a descriptor.

#include "profiling/Sampler.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/LanePool.h"
#include "unwind/Stacks.h"
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tasktrail::rt {

constexpr uint64_t LongestIdleNs = 50000000;

/// The signal that the sources raise, or 0.
static std::atomic<int> Signal;
static std::atomic<bool> PerfRefused;

static uint64_t periodNs() {
  return selection::NsPerSecond / Process.Given.SampleHz;
}

static void disarmSampler(SamplerState &State) {
  uintptr_t Source = State.Source.exchange(0);
  if (Source & 1)
    sys(SYS_timer_delete, Source / 2);
  else // NOLINTNEXTLINE(performance-no-int-to-ptr)
    unmapPages(reinterpret_cast<void *>(Source), pageSize());
}

static void disarmOwnSampler() { disarmSampler(ThisThread.Current->Sampler); }
TASKTRAIL_LISTEN(ThreadEnding, disarmOwnSampler);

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

static void onTick(int /*Number*/, siginfo_t *Info, void *Context) {
  Lane *L = ThisThread.Current;
  bool FromTimer = Info->si_code == SI_TIMER;
  // A tick that lands in a hook is the runtime's time, not the task's.
  if ((!FromTimer && Info->si_code != POLL_IN) || !L || ThisThread.Busy ||
      L->Generation != Gate.OpenFor.load(std::memory_order_acquire))
    return;
  BusyGuard Busy;
  // A timer is checked only at the scheduler's tick, so it may be late.
  uint64_t WeightNs = periodNs() * (1 + (FromTimer ? Info->si_overrun : 0));
  if (L->Top->Flags & ScopeProfiled) {
    L->Sampler.IdleNs = 0;
    if (!isPaused())
      logSample(*L, *static_cast<ucontext_t *>(Context), WeightNs);
  } else if ((L->Sampler.IdleNs += WeightNs) >= LongestIdleNs &&
             std::none_of(L->Bottom, L->Top, [](const Scope &Outer) {
               return Outer.Flags & ScopeProfiled;
             })) {
    disarmSampler(L->Sampler);
  }
}

static bool isOurs(int Number) {
  struct sigaction Action = {};
  return Number && sigaction(Number, nullptr, &Action) == 0 &&
         Action.sa_sigaction == onTick;
}

static bool installIfFree(int Number) {
  struct sigaction Action = {};
  if (sigaction(Number, nullptr, &Action) != 0 || Action.sa_handler != SIG_DFL)
    return false;
  Action = {};
  Action.sa_sigaction = onTick;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  // A handler of the program's must not interrupt this one, and jump out.
  sigfillset(&Action.sa_mask);
  return sigaction(Number, &Action, nullptr) == 0;
}

void checkSampler() {
  KeepErrno Keep;
  if (!Signal || isOurs(Signal))
    return;
  Lock Guard;
  if (!Signal || isOurs(Signal))
    return;
  Signal = 0;
  for (Lane *L = firstLane(); L; L = L->NextOfAll)
    disarmSampler(L->Sampler);
  countLoss(Loss::SamplesLost);
}

/// SIGURG comes first: it is ignored by default and does not queue, so a tick
/// is harmless even after the program has reset every handler.
static int claimSignal() {
  checkSampler();
  if (int Claimed = Signal)
    return Claimed;
  Lock Guard;
  if (!Signal && installIfFree(SIGURG))
    Signal = SIGURG;
  for (int Number = SIGRTMAX - 2; !Signal && Number >= SIGRTMIN; --Number)
    if (installIfFree(Number))
      Signal = Number;
  return Signal;
}

/// Returns a Source, or a negated error.
static long openPerfEvent(int Number) {
  perf_event_attr Event = {};
  Event.size = sizeof(Event);
  Event.type = PERF_TYPE_SOFTWARE;
  Event.config = PERF_COUNT_SW_TASK_CLOCK;
  Event.sample_period = periodNs();
  Event.exclude_kernel = Event.exclude_hv = 1;
  long File = sys(SYS_perf_event_open, &Event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (File < 0) {
    PerfRefused = File != -EMFILE && File != -ENFILE;
    return File;
  }
  f_owner_ex Owner = {F_OWNER_TID, gettid()};
  long Result = sys(SYS_fcntl, File, F_SETOWN_EX, &Owner);
  if (Result == 0)
    Result = sys(SYS_fcntl, File, F_SETSIG, Number);
  if (Result == 0)
    Result = sys(SYS_fcntl, File, F_SETFL, O_ASYNC);
  // The mapping keeps the event alive once the descriptor is closed.
  if (Result == 0) {
    void *Page = mmap(nullptr, pageSize(), PROT_READ, MAP_SHARED,
                      static_cast<int>(File), 0);
    Result = Page == MAP_FAILED ? -errno : reinterpret_cast<long>(Page);
  }
  sys(SYS_close, File);
  return Result;
}

/// Returns a Source, or a negated error.
static long openTimer(int Number) {
  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = Number;
  Event._sigev_un._tid = gettid();
  int Timer = 0;
  if (long Error =
          sys(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &Event, &Timer))
    return Error;
  timespec Period = {static_cast<time_t>(periodNs() / selection::NsPerSecond),
                     static_cast<long>(periodNs() % selection::NsPerSecond)};
  itimerspec Schedule = {Period, Period};
  sys(SYS_timer_settime, Timer, 0, &Schedule, nullptr);
  return 2L * Timer + 1;
}

static long openSource(int Number) {
  SamplerKind Kind = Process.Given.Sampler;
  if (Kind == SamplerKind::Perf)
    return openPerfEvent(Number);
  long Source =
      Kind == SamplerKind::Auto && !PerfRefused ? openPerfEvent(Number) : -1;
  return Source < 0 ? openTimer(Number) : Source;
}

static void giveUp(const char *Reason) {
  static std::atomic<bool> Warned;
  if (!Warned.exchange(true))
    warn("cannot sample a profiled task: %s", Reason);
  countLoss(Loss::SamplesLost);
}

void armSampler(SamplerState &State) {
  if (!Process.Given.SampleHz)
    return;
  KeepErrno Keep;
  State.IdleNs = 0;
  int Number = claimSignal();
  if (!Number) {
    giveUp("the program handles every signal that would do");
    return;
  }
  // Pools often block all signals on their workers.
  sigset_t Ours;
  sigemptyset(&Ours);
  sigaddset(&Ours, Number);
  pthread_sigmask(SIG_UNBLOCK, &Ours, nullptr);
  if (State.Source)
    return;
  long Source = openSource(Number);
  if (Source < 0) {
    giveUp(describeError(Source));
    return;
  }
  State.Source = Source;
  if (Signal != Number)
    disarmSampler(State);
}

} // namespace tasktrail::rt
