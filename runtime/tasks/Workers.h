// Tells a pool's thread from one that works for the job that started it.
//
// A pool that starts on first use does so inside some job. Its thread is that
// job's task until it runs a slice of another job, and a worker from then on.

#ifndef TASKTRAIL_RUNTIME_TASKS_WORKERS_H
#define TASKTRAIL_RUNTIME_TASKS_WORKERS_H

#include "core/Lane.h"

namespace tasktrail::rt {

/// Whether a slice of the task may show that the thread is a worker.
[[gnu::always_inline]] inline bool isForeignToThread(const Lane &L,
                                                     Token Task) {
  return TASKTRAIL_UNLIKELY(L.ThreadJob) && Task.job() &&
         Task.job() != L.ThreadJob;
}

/// The thread starts as this task, unless it is known to be running already.
void beginThreadTask(Lane &L, Token Task);
/// A slice of a foreign task is about to start. BeginsJob says that the thread
/// has only now made the task, as a job.
void noteForeignTask(Lane &L, Token Task, bool BeginsJob);

} // namespace tasktrail::rt

#endif
