// Which tasks the options choose for profiling.

#ifndef TASKTRAIL_RUNTIME_PROFILING_SELECTION_H
#define TASKTRAIL_RUNTIME_PROFILING_SELECTION_H

#include "base/Text.h"

namespace tasktrail::rt {

/// Decides for a task that is being spawned, and uses up the limit if so.
bool chooseForProfiling(uint32_t Stage, bool JobSelected);

/// Whether the `jobs` option names it.
bool isJobChosen(const Text &Name);

} // namespace tasktrail::rt

#endif
