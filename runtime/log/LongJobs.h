// The old jobs that a thread or a coroutine is still in. The ring spares their
// chunks, which have what `stuck` shows: a name, and where tasks were spawned.

#ifndef TASKTRAIL_RUNTIME_LOG_LONGJOBS_H
#define TASKTRAIL_RUNTIME_LOG_LONGJOBS_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// Notes a Table chunk, whose rows will say which jobs those are.
void watchTable(const format::ChunkHeader &Rows,
                uint32_t Size) TASKTRAIL_NEEDS_LOCK;

/// Takes the summary of one of the oldest chunks, and how many bytes of the log
/// have been overwritten so far.
bool concernsLongJob(const format::JobFilter &Jobs,
                     uint64_t Overwritten) TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
