// Implements Usage.h.

#include "Lane.h"
#include <sys/resource.h>

namespace tasktrail::rt {

void chargeUsage(Lane &L, Frame &Running, bool WithEvents) {
  Usage Now = L.LastUsage;
  Now.CpuNs = readNanoseconds(CLOCK_THREAD_CPUTIME_ID);
  rusage Counts;
  if (WithEvents && sys(SYS_getrusage, RUSAGE_THREAD, &Counts) == 0) {
    Now.Events[0] = Counts.ru_nvcsw;
    Now.Events[1] = Counts.ru_nivcsw;
    Now.Events[2] = Counts.ru_minflt;
    Now.Events[3] = Counts.ru_majflt;
  }
  if (Running.Flags & FrameMetered) {
    Usage &Used = Running.slice().Used;
    Used.CpuNs += Now.CpuNs - L.LastUsage.CpuNs;
    for (size_t I = 0; I != std::size(Now.Events); ++I)
      Used.Events[I] += Now.Events[I] - L.LastUsage.Events[I];
  }
  L.LastUsage = Now;
}

static bool eitherIsProfiled(Frame &Slice) {
  return (Slice.Flags | Slice.below().Flags) & FrameProfiled;
}

void meterSliceStart(Lane &L, Frame &Slice) {
  chargeUsage(L, Slice.below(), eitherIsProfiled(Slice));
  Slice.Used = {};
}

void meterSliceEnd(Lane &L, Frame &Slice) {
  chargeUsage(L, Slice, eitherIsProfiled(Slice));
  if (!(Slice.Flags & FrameProfiled))
    return;
  checkSampler();
  if (!(Slice.Flags & FrameLogged) || !L.reserve(RecordRoom))
    return;
  Record Out(L.Records, Tag::Usage);
  Out.number(Slice.Task.task()).number(Slice.Used.CpuNs);
  for (uint64_t Count : Slice.Used.Events)
    Out.number(Count);
}

} // namespace tasktrail::rt
