// Lets a forked child that can write nothing in the folder count itself as
// missing in its parent's log, whose mapping it has inherited.

#ifndef TASKTRAIL_RUNTIME_LOG_PARENTHEADER_H
#define TASKTRAIL_RUNTIME_LOG_PARENTHEADER_H

#include "base/Lock.h"
#include "internal/log_format.h"

namespace tasktrail::rt {

/// Takes over the page that the parent's header is mapped in.
void keepParentHeader(format::FileHeader *Mapped) TASKTRAIL_NEEDS_LOCK;

/// Counts this process there, if it has such a page.
void countMissingChild() TASKTRAIL_NEEDS_LOCK;

/// Unmaps the page, which would keep a deleted log on the disk.
void releaseParentHeader() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
