// Keeps the program alive when another program truncates its log.

#ifndef TASKTRAIL_RUNTIME_LOG_TRUNCATION_H
#define TASKTRAIL_RUNTIME_LOG_TRUNCATION_H

#include "base/Lock.h"
#include <stddef.h>

namespace tasktrail::rt {

/// Notes that these pages have been mapped from the log's file.
void guardMapping(void *Start, size_t Size) TASKTRAIL_NEEDS_LOCK;
/// In a forked child, which has unmapped its parent's log.
void forgetMappings() TASKTRAIL_NEEDS_LOCK;

/// Makes sure that a fault on this thread reaches the handler.
void guardThread();

/// Puts zeroed memory in place of the file, and says so on stderr, once.
void abandonTruncatedLog();
bool isLogTruncated();

} // namespace tasktrail::rt

#endif
