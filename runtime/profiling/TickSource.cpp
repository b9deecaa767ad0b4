// `auto` takes a perf event, which is not tied to the scheduler's tick,
// wherever that can do the program no harm.

#include "profiling/TickSource.h"
#include "base/Lines.h"
#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tasktrail::rt {

/// Its address also marks the signals of our timers.
static std::atomic<bool> PerfRefused;

/// Real-time signals queue. If a thread came to block one, a perf event would
/// fill the queue, and the kernel would then kill the program with SIGIO. So
/// such an event stops by itself after this many ticks, unless it is renewed.
constexpr uint32_t MaxQueuedTicks = 128;

uint64_t tickPeriodNs() {
  return selection::NsPerSecond / Process.Given.SampleHz;
}

/// Returns a Source, or a negated error.
static long openPerfEvent(int Number) {
  perf_event_attr Event = {};
  Event.size = sizeof(Event);
  Event.type = PERF_TYPE_SOFTWARE;
  Event.config = PERF_COUNT_SW_TASK_CLOCK;
  Event.sample_period = tickPeriodNs();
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
  if (Result == 0 && Number != SIGURG)
    Result = sys(SYS_ioctl, File, PERF_EVENT_IOC_REFRESH, MaxQueuedTicks);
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
  Event.sigev_value.sival_ptr = &PerfRefused;
  Event._sigev_un._tid = gettid();
  int Timer = 0;
  if (long Error =
          sys(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &Event, &Timer))
    return Error;
  timespec Period = {
      static_cast<time_t>(tickPeriodNs() / selection::NsPerSecond),
      static_cast<long>(tickPeriodNs() % selection::NsPerSecond)};
  itimerspec Schedule = {Period, Period};
  sys(SYS_timer_settime, Timer, 0, &Schedule, nullptr);
  return 2L * Timer + 1;
}

/// A seccomp filter may kill for a call that it does not list, as systemd's do,
/// and nothing says which those are. Even prctl may be one, so this asks /proc.
/// A filter can be added to any thread at any time.
static bool mayBeFiltered() {
  Lock Guard;
  return !findLine("/proc/thread-self/status", [](const char *Line, uintptr_t) {
    return strcmp(Line, "Seccomp:\t0") == 0;
  });
}

long openTickSource(SamplerState &State, int Signal) {
  KeepErrno Keep;
  SamplerKind Kind = Process.Given.Sampler;
  bool Forced = Kind == SamplerKind::Perf;
  long Source = -1;
  // exec discards a timer's pending ticks, but not a perf event's, and one of a
  // real-time signal would kill the new program.
  if (Forced || (Kind == SamplerKind::Auto && Signal == SIGURG &&
                 !PerfRefused && !mayBeFiltered()))
    Source = openPerfEvent(Signal);
  if (Source < 0 && !Forced)
    Source = openTimer(Signal);
  if (Source < 0)
    return Source;
  State.Signal = Signal;
  State.Ticks = 0;
  State.ThreadId = gettid();
  State.Source = Source;
  return 0;
}

long renewTickSource(SamplerState &State) {
  uintptr_t Source = State.Source;
  if (!Source || Source & 1 || State.Signal == SIGURG ||
      State.Ticks < MaxQueuedTicks / 2)
    return 0;
  closeTickSource(State);
  return openTickSource(State, State.Signal);
}

void closeTickSource(SamplerState &State) {
  uintptr_t Source = State.Source.exchange(0);
  if (Source & 1)
    sys(SYS_timer_delete, Source / 2);
  else // NOLINTNEXTLINE(performance-no-int-to-ptr)
    unmapPages(reinterpret_cast<void *>(Source), pageSize());
}

bool isTick(const siginfo_t &Info) {
  if (Info.si_code == SI_TIMER)
    return Info.si_value.sival_ptr == &PerfRefused;
  return Info.si_code == POLL_IN || Info.si_code == POLL_HUP;
}

} // namespace tasktrail::rt
