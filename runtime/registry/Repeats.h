// Keeps the journal in proportion to the keys, however often each is changed.

#ifndef TASKTRAIL_RUNTIME_REGISTRY_REPEATS_H
#define TASKTRAIL_RUNTIME_REGISTRY_REPEATS_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// Drops the changes that a later one repeats, if they are most of the journal.
/// Returns whether it did, and so whether the journal's readers must start
/// again.
[[gnu::cold]] bool dropRepeats() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
