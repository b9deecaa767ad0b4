// Counts what the runtime could not record, so that no figure is silently off.

#ifndef TASKTRAIL_RUNTIME_BASE_LOSS_H
#define TASKTRAIL_RUNTIME_BASE_LOSS_H

#include "base/Lock.h"
#include "internal/log_format.h"

namespace tasktrail::rt {

using format::Loss;

/// Tells the listeners of LossCounted. With no log, the first loss of each kind
/// is also a line on stderr.
[[gnu::cold]] void countLoss(Loss Kind, uint64_t Count = 1);

/// For a hook that finds its thread busy, and so can take no lock.
void noteSkippedHook();
/// Adds the hooks that were noted to the losses.
void countSkippedHooks();

/// By kind. A forked child goes on from its parent's counts.
[[gnu::visibility(
    "hidden")]] extern uint64_t LossCounts[format::MaxLosses] TASKTRAIL_GUARDED;

} // namespace tasktrail::rt

#endif
