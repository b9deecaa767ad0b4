// Samples the stacks of profiled tasks.
//
// A thread that starts a profiled slice gets a source of signals, driven by its
// own CPU time. The source is left running between slices, which then cost no
// reprogramming and are sampled fairly however short they are. The handler
// drops a tick that finds no profiled task, and after a run of those it stops
// the source.

#ifndef TASKTRAIL_RUNTIME_SAMPLER_H
#define TASKTRAIL_RUNTIME_SAMPLER_H

#include <atomic>
#include <stdint.h>

namespace tasktrail::rt {

struct SamplerState {
  /// 0 for none, a perf event's page, or twice a timer's id plus one.
  std::atomic<uintptr_t> Source = 0;
  /// CPU time that has gone by in ticks since the last profiled slice.
  uint64_t IdleNs = 0;
};

/// On the state's own thread, before a profiled slice.
[[gnu::cold]] void armSampler(SamplerState &State);
void disarmSampler(SamplerState &State);

/// Stops every source if the program has taken the signal over.
void checkSampler();

} // namespace tasktrail::rt

#endif
