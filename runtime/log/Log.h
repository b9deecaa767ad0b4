// Starts and ends the process's log.

#ifndef TASKTRAIL_RUNTIME_LOG_LOG_H
#define TASKTRAIL_RUNTIME_LOG_LOG_H

#include "log/Mapping.h"

namespace tasktrail::rt {

/// Writes a buffered log to the disk. Does nothing to any other.
void startRun();

/// Sets one of the header's HeaderTraits.
void addLogTrait(uint32_t Trait);

/// Since the run began; 0 until it has.
uint64_t runNanoseconds();

void prepareLog() TASKTRAIL_NEEDS_LOCK;
/// Starts the log of a forked child, if it has none yet.
void openInChild() TASKTRAIL_NEEDS_LOCK;
void endLog() TASKTRAIL_NEEDS_LOCK;
/// Unmaps the log, after which prepareLog may start another.
void dropLog() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
