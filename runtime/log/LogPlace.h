// What a log is called, and where it goes if its folder is closed to the
// process.

#ifndef TASKTRAIL_RUNTIME_LOG_LOGPLACE_H
#define TASKTRAIL_RUNTIME_LOG_LOGPLACE_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// The name of the file that was run, which no process title can change.
const char *programName() TASKTRAIL_NEEDS_LOCK;

/// The descriptor of the folder that `tasktrail run` keeps for processes that
/// have become another user, or -1.
int dropFolder() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
