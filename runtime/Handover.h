// Passes a held log from a process that daemonizes to its child.
//
// A child repeats none of its parent's records. But a parent that exits before
// any run has started never writes them, and its child is the program now. All
// of this needs the Lock.

#ifndef TASKTRAIL_RUNTIME_HANDOVER_H
#define TASKTRAIL_RUNTIME_HANDOVER_H

namespace tasktrail::rt {

/// Lets one descendant have what this process holds, should it end first.
void offerHeldLog();

/// Withdraws the offer, as this process is about to write its log.
void claimHeldLog();

/// In a forked child: whether the held log is now this process's to write.
bool inheritHeldLog();

} // namespace tasktrail::rt

#endif
