// Makes lanes, and hands them from thread to thread.

#ifndef TASKTRAIL_RUNTIME_CORE_LANEPOOL_H
#define TASKTRAIL_RUNTIME_CORE_LANEPOOL_H

#include "core/Lane.h"

namespace tasktrail::rt {

/// Gives the thread a lane that is fit for this process. May return null.
Lane *acquireLane() TASKTRAIL_NEEDS_LOCK;
/// Leaves the thread's lane, which has no open scope, to a later thread.
void releaseLane(Lane &L);
/// For a thread that will not call releaseLane: lets a later thread take the
/// lane once it finds that this one has ended.
void reclaimAfterThread(Lane &L);

/// Sends every lane's next hook to the Lock. Returns whether none is in a hook.
bool summonLanes() TASKTRAIL_NEEDS_LOCK;
/// Has every lane let go of the log. summonLanes must have returned true.
void sealAllLanes() TASKTRAIL_NEEDS_LOCK;

/// The start of a list, through NextOfAll, that only grows at its start.
Lane *firstLane();

} // namespace tasktrail::rt

#endif
