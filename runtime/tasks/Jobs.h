// The counters that jobs have in memory, for the program to read.
//
// A job's number picks its slot and is also the slot's tag. Closing a job only
// frees the slot for a later one, so its late tasks count until then. Every
// access checks the tag, and so never reaches another job's figures.

#ifndef TASKTRAIL_RUNTIME_TASKS_JOBS_H
#define TASKTRAIL_RUNTIME_TASKS_JOBS_H

#include "core/Token.h"
#include "internal/log_rows.h"
#include "internal/trace_context.h"
#include "tasktrail/detail/header_abi.h"

namespace tasktrail::rt {

struct CounterName;

/// Returns a new job's number. Past the limit of open jobs it has no slot.
uint64_t openJob();
/// Returns false if the job is open, or if another has taken its slot.
bool reopenJob(uint64_t Job);
void closeJob(uint64_t Job);
bool isJobOpen(uint64_t Job);
/// Has the row released when the job is closed. No other thread may know the
/// job yet.
void setJobRow(uint64_t Job, format::JobRow &Row);
/// Keeps an open job's row in use until it is released. Null if it has none.
format::JobRow *holdJobRow(uint64_t Job);
void releaseJobRow(format::JobRow &Row);

/// What the job passes on to those that it calls. No other thread may know the
/// job yet.
void setJobTrace(uint64_t Job, const format::TraceContext &Own);
/// Returns false if the job has no slot, or no span.
bool readJobTrace(uint64_t Job, format::TraceContext &Own);

/// Adds to the figures of the task's job and of the process.
void chargeCompile(Token Task, const tasktrail_compile_figures &Amount);

/// Returns false, and leaves the figures alone, if the job has no slot.
bool readJobFigures(uint64_t Job, bool OwnOnly,
                    tasktrail_compile_figures *Result);
void readProcessFigures(bool OutsideJobsOnly,
                        tasktrail_compile_figures *Result);

void addToJobCounter(uint64_t Job, const CounterName &Name, int64_t Amount);
int64_t readJobCounter(uint64_t Job, const CounterName &Name);

} // namespace tasktrail::rt

#endif
