// Counts what the runtime could not record, so that no figure is silently off.

#ifndef TASKTRAIL_RUNTIME_LOSS_H
#define TASKTRAIL_RUNTIME_LOSS_H

#include "internal/log_format.h"

namespace tasktrail::rt {

using format::Loss;

/// Counts in the log. With no log, the first of each kind is a line on stderr.
[[gnu::cold]] void countLoss(Loss Kind, uint64_t Count = 1);

/// Of all kinds, in this process. Needs the Lock.
uint64_t totalLosses();

} // namespace tasktrail::rt

#endif
