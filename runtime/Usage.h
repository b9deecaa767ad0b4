// A slice's exact use of its thread. Reading it takes system calls, so only
// profiled tasks and compiles do.

#ifndef TASKTRAIL_RUNTIME_USAGE_H
#define TASKTRAIL_RUNTIME_USAGE_H

#include <stdint.h>

namespace tasktrail::rt {

struct Frame;
struct Lane;

struct Usage {
  uint64_t CpuNs;
  /// Voluntary and involuntary context switches, minor and major page faults.
  uint64_t Events[4];
};

/// Takes a reading, and if Running is metered gives its slice what was used
/// since the last one. Events cost a second system call.
void chargeUsage(Lane &L, Frame &Running, bool WithEvents);

/// Around a slice, when it or the frame beneath it is metered.
[[gnu::cold]] void meterSliceStart(Lane &L, Frame &Slice);
[[gnu::cold]] void meterSliceEnd(Lane &L, Frame &Slice);

} // namespace tasktrail::rt

#endif
