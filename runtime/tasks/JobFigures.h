// The compile figures and counters that jobs have in memory, for the program to
// read. A job has them for as long as it has its slot.

#ifndef TASKTRAIL_RUNTIME_TASKS_JOBFIGURES_H
#define TASKTRAIL_RUNTIME_TASKS_JOBFIGURES_H

#include "core/Token.h"
#include "tasktrail/detail/header_abi.h"

namespace tasktrail::rt {

struct CounterName;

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
