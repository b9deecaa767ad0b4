// Carries a task through a C callback.

#ifndef TASKTRAIL_RUNTIME_TASKS_CALLBACKS_H
#define TASKTRAIL_RUNTIME_TASKS_CALLBACKS_H

#include "core/Lane.h"

namespace tasktrail::rt {

constexpr unsigned MaxCallbackArguments = 5;

/// A library that queues a callback again gives the thunk, which is never
/// wrapped in another. If the call has yet to run, or has no task, it needs no
/// new task and this returns true. Otherwise Earlier is the task it last ran
/// as.
bool passesUnchanged(void *Function, uintptr_t Data, unsigned DataIndex,
                     Token &Earlier);

/// What to give a library in place of the function and its data, so that the
/// call runs as the task. Flags are the site's.
tasktrail_callback wrapCallback(void *Function, uintptr_t Data,
                                unsigned DataIndex, uint16_t Flags, Token Task);

/// The same, so that each call runs as the task that was posted to the data.
tasktrail_callback wrapStandingCallback(void *Function, uintptr_t Data,
                                        unsigned DataIndex);

/// Enters the task that was posted to an object, and uses it up. One that is
/// Requeued was posted by several jobs. Null if no slice was opened.
Scope *pushPosted(Lane &L, uintptr_t Object);

} // namespace tasktrail::rt

#endif
