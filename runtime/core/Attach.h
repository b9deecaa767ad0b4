// Starts and ends recording in a running process, when the tool asks.

#ifndef TASKTRAIL_RUNTIME_CORE_ATTACH_H
#define TASKTRAIL_RUNTIME_CORE_ATTACH_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// Does what the tool has asked, if anything, and if no other thread is in a
/// hook. Then sets the gate and __tasktrail_on as they should be.
void serveTool() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
