// Makes tasks and jobs.

#ifndef TASKTRAIL_RUNTIME_TASKS_H
#define TASKTRAIL_RUNTIME_TASKS_H

#include "Lane.h"

namespace tasktrail::rt {

/// Does the work of __tasktrail_spawn, inside a hook.
Token spawnTask(Lane &L, tasktrail_site *Handle, tasktrail_values Stage);

/// Spawns a job and enters it. Returns its frame, or null.
Frame *enterJob(Lane &L, Site &Origin, const Text &Name, uint16_t Flags);

} // namespace tasktrail::rt

#endif
