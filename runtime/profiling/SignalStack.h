// Keeps the sampler off the stack that it interrupts, which may be a
// goroutine's or a fiber's, with a few hundred bytes to spare.
//
// The kernel puts its signal frame on the thread's signal stack, so a thread
// that has none is given its lane's. Where the program has set one, the handler
// moves to the lane's at once, and so uses next to none of the program's.

#ifndef TASKTRAIL_RUNTIME_PROFILING_SIGNALSTACK_H
#define TASKTRAIL_RUNTIME_PROFILING_SIGNALSTACK_H

#include "core/Lane.h"
#include <signal.h>

namespace tasktrail::rt {

/// Returns why this thread cannot safely take ticks, or null if it can.
const char *prepareSignalStack(SamplerState &State);

/// In a signal handler, on a thread that has been prepared.
void callOnOwnStack(const SamplerState &State,
                    void (*Function)(siginfo_t *, void *), siginfo_t *Info,
                    void *Context);

} // namespace tasktrail::rt

#endif
