// The clock behind every time in the log: the CPU's counter where the kernel
// trusts it across processors, and CLOCK_MONOTONIC elsewhere.

#ifndef TASKTRAIL_RUNTIME_BASE_CLOCK_H
#define TASKTRAIL_RUNTIME_BASE_CLOCK_H

#include "base/Lock.h"
#include "base/System.h"
#include <time.h>

namespace tasktrail::rt {

uint64_t readNanoseconds(clockid_t Clock);

/// The ticks, if TicksAreCycles.
inline uint64_t readCycles() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

inline uint64_t readTicks() {
  return TASKTRAIL_LIKELY(TicksAreCycles) ? readCycles()
                                          : readNanoseconds(CLOCK_MONOTONIC);
}

/// Chooses the clock and takes a first measure of its rate.
void startClock(bool AllowCycles);

/// A / B, times 2^32. The runtime uses no floating point, which would raise the
/// program's exception flags, or trap.
uint64_t fixedRatio(uint64_t A, uint64_t B);

/// Nanoseconds per tick, times 2^32.
uint64_t tickScale();
/// The length, in ticks, of the stretch that the rate was measured over.
uint64_t tickScaleMeasuredOver() TASKTRAIL_NEEDS_LOCK;
/// Measures the rate again if the run has become much longer.
void refineTickScale() TASKTRAIL_NEEDS_LOCK;

inline uint64_t toNanoseconds(uint64_t Ticks) {
  return static_cast<uint64_t>(__uint128_t(Ticks) * tickScale() >> 32);
}

} // namespace tasktrail::rt

#endif
