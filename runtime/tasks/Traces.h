// Puts each job in a distributed trace, by W3C Trace Context's traceparent.

#ifndef TASKTRAIL_RUNTIME_TASKS_TRACES_H
#define TASKTRAIL_RUNTIME_TASKS_TRACES_H

#include "base/Settings.h"
#include "base/Text.h"
#include "core/Token.h"
#include "tasks/Jobs.h"

namespace tasktrail::rt {

constexpr size_t TraceParentSize = 55;

/// The trace that a logged job starts.
inline format::TraceContext newTraceOf(uint64_t Job) {
  uint64_t Span = format::spanOfJob(Process.LogId, Job);
  return {Process.LogId, Span, Span, format::TraceContext::Sampled};
}

/// Puts a job that has just been spawned in the trace that the header names,
/// else in that of the job around it, else in a new one. Returns the Trace of
/// its record, which points into Caller.
Text joinTrace(Token Job, JobSlot *Slot, uint64_t OuterJob, const Text &Header,
               format::TraceContext &Caller);

/// Writes TraceParentSize characters, or returns false if the job has no trace.
bool writeTraceParent(uint64_t Job, char *Header);

} // namespace tasktrail::rt

#endif
