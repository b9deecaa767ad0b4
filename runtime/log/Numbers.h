// The process's supply of task and job numbers. A forked child's log says where
// they stood, which tells the child's own tasks and jobs from its ancestors'.

#ifndef TASKTRAIL_RUNTIME_LOG_NUMBERS_H
#define TASKTRAIL_RUNTIME_LOG_NUMBERS_H

#include <atomic>
#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

/// No task has this number or a higher one.
inline std::atomic<uint64_t> NextTaskNumber = 1;

/// The next job's number and the count of open jobs. They share a word so that
/// one atomic instruction opens a job.
struct JobTally {
  static constexpr uint64_t OneOpen = 1, OneNumber = 1 << 20;
  uint64_t Word;

  uint64_t nextNumber() const { return Word / OneNumber; }
  uint64_t open() const { return Word % OneNumber; }
};
inline std::atomic<uint64_t> AllJobs = JobTally::OneNumber;

/// No job has this number or a higher one.
inline uint64_t nextJobNumber() { return JobTally{AllJobs}.nextNumber(); }

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif
