// The quick way to begin a job: one with a short name, outside any other job.

#ifndef TASKTRAIL_RUNTIME_TASKS_QUICKJOBS_H
#define TASKTRAIL_RUNTIME_TASKS_QUICKJOBS_H

#include "base/Text.h"
#include "tasktrail/detail/abi.h"

namespace tasktrail::rt {

/// What a hook that begins a job was given.
struct JobCall {
  tasktrail_site *Handle;
  std::string_view Name;
  /// Null for none.
  const Text *Group;
  uintptr_t Stack;
  /// As for __tasktrail_anchor. With no Canary, the scope is not anchored.
  uintptr_t *Canary;
  const uintptr_t *ReturnSlot;
};

/// A whole hook, which does what enterJob would. Returns 0, having changed
/// nothing, if it needs the general way.
tasktrail_mark tryBeginJob(const JobCall &Call);

} // namespace tasktrail::rt

#endif
