// Carries a task through a C callback.

#ifndef TASKTRAIL_RUNTIME_TASKS_CALLBACKS_H
#define TASKTRAIL_RUNTIME_TASKS_CALLBACKS_H

#include "core/Token.h"

namespace tasktrail::rt {

constexpr unsigned MaxCallbackArguments = 5;

/// What to give a library in place of the function and its data, so that the
/// call runs as the task.
tasktrail_callback wrapCallback(void *Function, uintptr_t Data,
                                unsigned DataIndex, bool KeepsData, Token Task);

} // namespace tasktrail::rt

#endif
