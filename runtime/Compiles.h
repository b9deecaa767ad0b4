// Compiles, and waits for the compiles of other threads.
//
// Both are scopes within a slice, and leave out the slices nested in them. A
// wait also leaves out its own compiles. So for every task, compile time plus
// wait time is at most its run time, whatever the scheduler does.

#ifndef TASKTRAIL_RUNTIME_COMPILES_H
#define TASKTRAIL_RUNTIME_COMPILES_H

#include "Lane.h"

namespace tasktrail::rt {

/// Returns null inside another compile of the task.
Frame *beginCompile(Lane &L, Site &Origin, const Text &Label);

/// These charge the top frame, which is of their kind.
void endCompile(Lane &L);
void endWait(Lane &L);

/// Counts the compiles from this depth up, which a suspension is about to end.
void countCutCompiles(Lane &L, tasktrail_mark Depth);

} // namespace tasktrail::rt

#endif
