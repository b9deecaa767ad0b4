// Passes a buffered log from a process that daemonizes to its child.
//
// A child repeats none of its parent's records. But a parent that exits before
// any run has started never writes them, and its child is the program now.

#ifndef TASKTRAIL_RUNTIME_LOG_HANDOVER_H
#define TASKTRAIL_RUNTIME_LOG_HANDOVER_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// If this process exits before its log is opened, the first descendant to
/// record writes the buffered registrations.
void offerBufferedLog() TASKTRAIL_NEEDS_LOCK;

/// Withdraws the offer, as this process is about to write its log.
void claimBufferedLog() TASKTRAIL_NEEDS_LOCK;

/// In a forked child: whether the buffered log is now this process's to write.
bool inheritBufferedLog() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
