// Finds the stages whose tasks are the threads of a pool.
//
// A worker's own run time is the time that it had nothing to do. Where ranks
// end at a barrier, the fastest rank's workers idle longest, so comparing such
// a stage would name the wrong rank as the slowest.

#ifndef TASKTRAIL_ANALYSIS_WORKERSTAGES_H
#define TASKTRAIL_ANALYSIS_WORKERSTAGES_H

#include "tasktrail/parser.h"
#include "llvm/ADT/DenseMap.h"
#include <set>

namespace tasktrail {

class WorkerStages {
public:
  void start(ParserContext &Context);
  /// Only once the log is read.
  bool contains(std::string_view Stage) const { return Names.count(Stage); }

private:
  struct Thread {
    /// The longest slice, and its stage if it could be a worker's.
    uint64_t OuterNs = 0;
    const records::Stage *Outer = nullptr;
    /// What all its slices span.
    uint64_t FirstNs = UINT64_MAX, LastNs = 0;
    /// Its slices of tasks that other threads spawned, up to two.
    unsigned Foreign = 0;
  };
  void add(const records::Slice &Slice);
  void endProcess();

  /// Of the process that is being read.
  llvm::DenseMap<uint64_t, Thread> Threads;
  std::set<std::string_view> Names;
};

} // namespace tasktrail

#endif
