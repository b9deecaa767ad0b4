// Names a log, its parent's log and its clock, so that a reader can join them.

#ifndef TASKTRAIL_RUNTIME_LOG_IDENTITY_H
#define TASKTRAIL_RUNTIME_LOG_IDENTITY_H

#include "base/Lock.h"
#include "internal/log_format.h"

namespace tasktrail::rt {

/// If Forked, its parent is the log that an ancestor named last.
format::LogIdentity identifyNewLog(bool Forked) TASKTRAIL_NEEDS_LOCK;

/// Makes it this process's, as when a daemon takes over its parent's buffered
/// log.
format::LogIdentity bindToProcess(format::LogIdentity Log) TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
