// What interrupts a thread to sample it: a perf event, or a CPU timer.
//
// Both raise their signal on the way back to user code, never inside a system
// call, so the program sees no EINTR. Neither uses up a descriptor.

#ifndef TASKTRAIL_RUNTIME_PROFILING_TICKSOURCE_H
#define TASKTRAIL_RUNTIME_PROFILING_TICKSOURCE_H

#include "core/Lane.h"
#include <signal.h>

namespace tasktrail::rt {

/// The CPU time between ticks.
uint64_t tickPeriodNs();

/// Has the calling thread sent this signal. Returns 0, or a negated error.
long openTickSource(SamplerState &State, int Signal);
/// Replaces a source that will soon have run out. Returns as openTickSource.
long renewTickSource(SamplerState &State);
/// From any thread. Harmless if there is no source.
void closeTickSource(SamplerState &State);

/// Whether one of these sources raised the signal.
bool isTick(const siginfo_t &Info);

} // namespace tasktrail::rt

#endif
