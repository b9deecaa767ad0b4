// What the public header reads back: figures, losses and registrations.

#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "registry/KeyIndex.h"
#include "tasks/Counters.h"
#include "tasks/JobFigures.h"
#include "tasks/Traces.h"
#include "tasktrail/detail/header_abi.h"

using namespace tasktrail::rt;

uint64_t __tasktrail_current_job() noexcept {
  LaneGuard L;
  return L ? L->Top->Task.job() : 0;
}

bool __tasktrail_read_job(uint64_t Job, bool OwnOnly,
                          tasktrail_compile_figures *Result) noexcept {
  return readJobFigures(Job, OwnOnly, Result);
}

bool __tasktrail_trace_parent(uint64_t Job, char *Header) noexcept {
  return writeTraceParent(Job, Header);
}

void __tasktrail_read_process(bool OutsideJobsOnly,
                              tasktrail_compile_figures *Result) noexcept {
  readProcessFigures(OutsideJobsOnly, Result);
}

int64_t __tasktrail_read_counter(uint64_t Job,
                                 tasktrail_text Counter) noexcept {
  LaneGuard Entered;
  return Entered && Job ? readCounter(Job, Text::of(Counter.data, Counter.size))
                        : 0;
}

uint64_t __tasktrail_losses() noexcept {
  LaneGuard Entered;
  if (!Entered)
    return 0;
  Lock Guard;
  countSkippedHooks();
  uint64_t Total = 0;
  for (uint64_t Count : LossCounts)
    Total += Count;
  return Total;
}

size_t __tasktrail_where(tasktrail_text Registry, tasktrail_text Key,
                         tasktrail_registration *Found,
                         size_t Capacity) noexcept {
  LaneGuard Entered;
  if (!Entered)
    return 0;
  return findRegistrations(Text::of(Registry.data, Registry.size),
                           Text::of(Key.data, Key.size), Found, Capacity);
}
