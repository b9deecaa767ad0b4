// Stage totals for lanes that the log had no room to give rows of their own.
//
// All such lanes add into one set of rows, which the log keeps its last space
// for. So what the totals need grows with the stages, and not with the threads.

#ifndef TASKTRAIL_RUNTIME_CORE_SHAREDTOTALS_H
#define TASKTRAIL_RUNTIME_CORE_SHAREDTOTALS_H

#include "internal/log_rows.h"

namespace tasktrail::rt {

/// Adds figures to those of their stage, or else counts them as lost.
[[gnu::cold]] void addToSharedTotals(const format::StageRow &Added);

} // namespace tasktrail::rt

#endif
