// The life of the process: reading the options, forks, and exit.

#ifndef TASKTRAIL_RUNTIME_CORE_LIFECYCLE_H
#define TASKTRAIL_RUNTIME_CORE_LIFECYCLE_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// Reads the options, or takes over from a parent process, if that is due.
void settleProcess();

/// Turns counting on, with no log unless the options asked for one.
void enableProcess();

/// Ends the log, if any, and starts the one that the options ask for, if any.
/// No thread may be in a hook.
void reconfigureProcess(const char *Options) TASKTRAIL_NEEDS_LOCK;

/// Ends the log, as the process exits.
void finishProcess();

} // namespace tasktrail::rt

#endif
