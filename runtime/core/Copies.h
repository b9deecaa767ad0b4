// Notices a second copy of the runtime in the process, as when a program that
// has the static one loads a library that has the shared one.

#ifndef TASKTRAIL_RUNTIME_CORE_COPIES_H
#define TASKTRAIL_RUNTIME_CORE_COPIES_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// Call it once, as this copy begins to record. A later copy says that it is
/// one.
void lookForOtherCopy() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
