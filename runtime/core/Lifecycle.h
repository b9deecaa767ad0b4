// The life of the process: reading the options, forks, and exit.

#ifndef TASKTRAIL_RUNTIME_CORE_LIFECYCLE_H
#define TASKTRAIL_RUNTIME_CORE_LIFECYCLE_H

namespace tasktrail::rt {

/// Reads the options, or takes over from a parent process, if that is due.
void settleProcess();

/// Turns counting on, with no log unless the options asked for one.
void enableProcess();

/// Ends the log, as the process exits.
void finishProcess();

} // namespace tasktrail::rt

#endif
