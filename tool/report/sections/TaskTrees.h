// The task trees of one process's jobs.
//
// Like tasks under one parent are a single node with a count, so a tree stays
// readable however many tasks it has. The longest tasks are also listed singly.

#ifndef TASKTRAIL_REPORT_SECTIONS_TASKTREES_H
#define TASKTRAIL_REPORT_SECTIONS_TASKTREES_H

#include "analysis/stacks/SpawnPaths.h"
#include "report/sections/Block.h"
#include <deque>

namespace tasktrail::report {

class TaskTrees {
public:
  void add(const records::Task &Task);
  /// Only once all of the process's tasks are added.
  Value::List blocksOf(const records::JobRef &Job);

private:
  struct Member {
    uint64_t Job, Number, RunNs, CompileNs, CompileWaitNs;
    std::optional<uint64_t> QueueNs;
  };

  SpawnPaths Paths;
  std::deque<Member> Members;
  bool Sorted = false;
};

} // namespace tasktrail::report

#endif
