// Says at exit if a profiling option chose nothing, in this process or its
// forks.

#ifndef TASKTRAIL_RUNTIME_PROFILING_UNMATCHED_H
#define TASKTRAIL_RUNTIME_PROFILING_UNMATCHED_H

#include "core/Stages.h"

namespace tasktrail::rt {

/// For the first task of the stage that is chosen.
[[gnu::cold]] void noteChosenStage(const Stage &Chosen);

} // namespace tasktrail::rt

#endif
