// The counter's rate is measured against CLOCK_MONOTONIC, over a stretch that
// grows with the run.

#include "base/Clock.h"
#include "internal/selection.h"
#include <atomic>
#include <fcntl.h>

namespace tasktrail::rt {

namespace {
/// One moment on both clocks.
struct Moment {
  uint64_t Ticks;
  uint64_t Nanoseconds;
};
} // namespace

static Moment Origin;
/// The length in ticks of the stretch that Scale was measured over.
static uint64_t MeasuredOver;
static std::atomic<uint64_t> Scale = uint64_t(1) << 32;

uint64_t readNanoseconds(clockid_t Clock) {
  timespec Time = {};
  clock_gettime(Clock, &Time);
  return Time.tv_sec * selection::NsPerSecond + Time.tv_nsec;
}

/// Takes the tightest of several tries, as any one may be interrupted.
static Moment readMoment() {
  Moment Best = {};
  uint64_t BestGap = UINT64_MAX;
  for (int Try = 0; Try != 5; ++Try) {
    uint64_t Before = readTicks();
    uint64_t Nanoseconds = readNanoseconds(CLOCK_MONOTONIC);
    uint64_t Gap = readTicks() - Before;
    if (Gap < BestGap) {
      BestGap = Gap;
      Best = {Before + Gap / 2, Nanoseconds};
    }
  }
  return Best;
}

uint64_t fixedRatio(uint64_t A, uint64_t B) {
  for (; B >> 32; B >>= 1)
    A >>= 1;
  return B ? (A / B << 32) + (A % B << 32) / B : 0;
}

static uint64_t measureScale() {
  Moment Now = readMoment();
  MeasuredOver = Now.Ticks - Origin.Ticks;
  return fixedRatio(Now.Nanoseconds - Origin.Nanoseconds, MeasuredOver);
}

static bool kernelTrustsCycles() {
  long File =
      sys(SYS_openat, AT_FDCWD,
          "/sys/devices/system/clocksource/clocksource0/current_clocksource",
          O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return false;
  char Name[8];
  long Size = sys(SYS_read, File, Name, sizeof(Name));
  sys(SYS_close, File);
  return Size > 0 && std::string_view(Name, Size) == "tsc\n";
}

void startClock(bool AllowCycles) {
  // An emulator shows its host's clock source, on a machine with no such
  // counter.
  TicksAreCycles = AllowCycles && readCycles() && kernelTrustsCycles();
  if (!TicksAreCycles)
    return;
  // Long enough for a few parts in ten thousand, should the process die now.
  constexpr uint64_t FirstStretchNs = 100000;
  Origin = readMoment();
  uint64_t Deadline = Origin.Nanoseconds + FirstStretchNs;
  // The bound is for a CLOCK_MONOTONIC that a test harness has stopped.
  for (int Try = 0; Try != 100000; ++Try)
    if (readNanoseconds(CLOCK_MONOTONIC) >= Deadline) {
      Scale = measureScale();
      return;
    }
  TicksAreCycles = false;
}

uint64_t tickScale() { return Scale.load(std::memory_order_relaxed); }

uint64_t tickScaleMeasuredOver() { return MeasuredOver; }

void refineTickScale() {
  if (!TicksAreCycles || readTicks() - Origin.Ticks < 2 * MeasuredOver)
    return;
  // A larger change means that the machine slept, with one clock stopped.
  uint64_t Old = Scale;
  uint64_t New = measureScale();
  if (New > Old - Old / 100 && New < Old + Old / 100)
    Scale = New;
}

} // namespace tasktrail::rt
