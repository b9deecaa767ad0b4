// Compiles, and waits for the compiles of other threads.
//
// Both are scopes within a slice, and leave out the slices nested in them. A
// wait also leaves out its own compiles. So for every task, compile time plus
// wait time is at most its run time, whatever the scheduler does.

#ifndef TASKTRAIL_RUNTIME_COMPILES_COMPILES_H
#define TASKTRAIL_RUNTIME_COMPILES_COMPILES_H

#include "core/Lane.h"
#include "core/Sites.h"

namespace tasktrail::rt {

/// Returns null inside another compile of the task.
Scope *beginCompile(Lane &L, Site &Origin, const Text &Label);

/// Returns null inside a compile or another wait of the task.
Scope *beginWait(Lane &L, Site &Origin);

} // namespace tasktrail::rt

#endif
