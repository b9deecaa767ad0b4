// Samples the stacks of profiled tasks.
//
// A thread that starts a profiled slice gets a source of signals, driven by its
// own CPU time. The source is left running between slices, which then cost no
// reprogramming and are sampled fairly however short they are. The handler
// drops a tick that finds no profiled task, and after a run of those it stops
// the source.

#ifndef TASKTRAIL_RUNTIME_PROFILING_SAMPLER_H
#define TASKTRAIL_RUNTIME_PROFILING_SAMPLER_H

#include "core/Lane.h"

namespace tasktrail::rt {

/// On the lane's thread, before a profiled slice.
[[gnu::cold]] void armSampler(Lane &L);
/// After the slice: stops the ticks if the program has taken their signal over.
void checkSampler(Lane &L);

} // namespace tasktrail::rt

#endif
