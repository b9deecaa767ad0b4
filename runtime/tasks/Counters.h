// The program's own counters, from tasktrail::count.

#ifndef TASKTRAIL_RUNTIME_TASKS_COUNTERS_H
#define TASKTRAIL_RUNTIME_TASKS_COUNTERS_H

#include "core/Lane.h"

namespace tasktrail::rt {

void addToCounter(Lane &L, const Text &Name, int64_t Amount);
int64_t readCounter(uint64_t Job, const Text &Name);

} // namespace tasktrail::rt

#endif
