// The process's supply of task and job numbers. A forked child's log says where
// they stood, which tells the child's own tasks and jobs from its ancestors'.

#ifndef TASKTRAIL_RUNTIME_LOG_NUMBERS_H
#define TASKTRAIL_RUNTIME_LOG_NUMBERS_H

#include <atomic>
#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

// No task, or job, has this number or a higher one.

inline std::atomic<uint64_t> NextTaskNumber = 1;
inline std::atomic<uint64_t> NextJobNumber = 1;

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif
