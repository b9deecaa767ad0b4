// What the process was asked to record, and which fork of the program it is.

#ifndef TASKTRAIL_RUNTIME_BASE_SETTINGS_H
#define TASKTRAIL_RUNTIME_BASE_SETTINGS_H

#include "base/Text.h"
#include "internal/options.h"
#include <atomic>

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

struct ProcessState {
  /// Whether there is a log, or will be once a run starts.
  bool Logging = false;
  bool Profiling = false;
  /// Whether every task is logged, and not only jobs and profiled tasks.
  bool Tracing = false;
  /// Between tasktrail::disable() and enable().
  std::atomic<bool> Paused = false;
  /// The program has called tasktrail::enable(), and so needs its hooks.
  bool Enabled = false;
  /// The options are those of `tasktrail attach`.
  bool Attached = false;
  /// One more in each forked child, and after each attach and detach.
  uint32_t Generation = 1;
  /// The one that began with the latest fork, and the latest one in which hooks
  /// were not called.
  uint32_t ForkGeneration = 0, OffGeneration = 0;
  /// One more for each log that is dropped.
  uint32_t LogGeneration = 1;
  int32_t Rank = -1;
  /// When this process began to record.
  uint64_t OriginTicks = 0;
  /// Of the log that this process, or an ancestor, named last.
  uint64_t LogId = 0;
  Options Given;
  /// TASKTRAIL_OPTIONS, as it was set.
  Text GivenText;
};
extern ProcessState Process;

/// Whether the clock is the CPU's counter.
inline bool TicksAreCycles;

inline bool isPaused() {
  return Process.Paused.load(std::memory_order_relaxed);
}

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif
