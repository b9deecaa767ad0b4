// The thread's counters are read at each boundary of a metered slice, and the
// difference goes to whichever slice ran in between.

#include "profiling/Usage.h"
#include "profiling/Sampler.h"
#include <sys/resource.h>

namespace tasktrail::rt {

void chargeUsage(Lane &L, Scope &Running, bool WithEvents) {
  Usage Now = L.LastUsage;
  Now.CpuNs = readNanoseconds(CLOCK_THREAD_CPUTIME_ID);
  rusage Counts;
  if (WithEvents && sys(SYS_getrusage, RUSAGE_THREAD, &Counts) == 0) {
    Now.Events[0] = Counts.ru_nvcsw;
    Now.Events[1] = Counts.ru_nivcsw;
    Now.Events[2] = Counts.ru_minflt;
    Now.Events[3] = Counts.ru_majflt;
  }
  if (Running.Flags & ScopeMetered) {
    Usage &Used = Running.slice().Used;
    Used.CpuNs += Now.CpuNs - L.LastUsage.CpuNs;
    for (size_t I = 0; I != std::size(Now.Events); ++I)
      Used.Events[I] += Now.Events[I] - L.LastUsage.Events[I];
  }
  L.LastUsage = Now;
}

static bool eitherIsProfiled(Scope &Slice) {
  return (Slice.Flags | Slice.below().Flags) & ScopeProfiled;
}

void meterSliceStart(Lane &L, Scope &Slice) {
  chargeUsage(L, Slice.below(), eitherIsProfiled(Slice));
  Slice.Used = {};
}

void meterSliceEnd(Lane &L, Scope &Slice) {
  chargeUsage(L, Slice, eitherIsProfiled(Slice));
  if (!(Slice.Flags & ScopeProfiled))
    return;
  checkSampler(L);
  const auto &[CpuNs, Events] = Slice.Used;
  if (Slice.Flags & ScopeLogged)
    L.write(record::Usage{Slice.Task.task(), CpuNs, Events[0], Events[1],
                          Events[2], Events[3], Slice.Task.job()});
}

} // namespace tasktrail::rt
