// A slice's exact use of its thread. Reading it takes system calls, so only
// profiled tasks and compiles do.

#ifndef TASKTRAIL_RUNTIME_PROFILING_USAGE_H
#define TASKTRAIL_RUNTIME_PROFILING_USAGE_H

#include "core/Lane.h"

namespace tasktrail::rt {

/// Takes a reading, and if Running is metered gives its slice what was used
/// since the last one. Events cost a second system call.
void chargeUsage(Lane &L, Scope &Running, bool WithEvents);

/// Around a slice, when it or the scope beneath it is metered.
[[gnu::cold]] void meterSliceStart(Lane &L, Scope &Slice);
[[gnu::cold]] void meterSliceEnd(Lane &L, Scope &Slice);

} // namespace tasktrail::rt

#endif
