// What other hooks need of those that collect values.

#ifndef TASKTRAIL_RUNTIME_API_VALUEHOOKS_H
#define TASKTRAIL_RUNTIME_API_VALUEHOOKS_H

#include "tasktrail/detail/abi.h"
#include <string_view>

namespace tasktrail::rt {

/// A list of one part, for a hook that was given that part in its place. 0 if
/// nothing is being recorded.
tasktrail_values listOf(std::string_view Name);

} // namespace tasktrail::rt

#endif
