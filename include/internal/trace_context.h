// A job's place in a distributed trace. The runtime gives it to the program to
// send on, and the reader to the export, so both must derive the same ids.

#ifndef TASKTRAIL_TRACE_CONTEXT_H
#define TASKTRAIL_TRACE_CONTEXT_H

#include <stdint.h>

namespace tasktrail::format {

/// The bytes of a Job record's Trace. A job that has none starts a trace, whose
/// id is the log's id and then the job's span.
struct TraceContext {
  enum Flag : uint64_t {
    /// The two flags that W3C Trace Context defines.
    Sampled = 1 << 0,
    RandomId = 1 << 1,
    /// A header named the trace, for this job or for one above it.
    Joined = 1 << 8,
    /// For this job.
    Remote = 1 << 9,
  };
  uint64_t High, Low;
  /// In the log, the span of the job's caller.
  uint64_t Span;
  uint64_t Flags;
};
/// The bytes of Flags after these are 0, and are not stored.
constexpr unsigned StoredTraceSize = 26;

/// No two jobs of a log have the same, and its bits are evenly spread.
constexpr uint64_t spanOfJob(uint64_t LogId, uint64_t Job) {
  return LogId ^ Job * 0x9e3779b97f4a7c15;
}

} // namespace tasktrail::format

#endif
