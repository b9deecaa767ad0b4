// Finds one job's critical path.

#ifndef TASKTRAIL_ANALYSIS_PATH_WALK_H
#define TASKTRAIL_ANALYSIS_PATH_WALK_H

#include "analysis/path/Path.h"
#include "analysis/path/Sweep.h"

namespace tasktrail {

struct JobExtent {
  uint64_t Number = 0, BeginNs = 0, EndNs = 0;
  records::WorkState State = records::WorkState::Done;
  const records::Process *Proc = nullptr;

  bool operator<(const JobExtent &Other) const { return Number < Other.Number; }
};

/// An unfinished job's co_await is a Resumption of this thread, at no real
/// time.
constexpr uint32_t NoThread = UINT32_MAX;

/// Gives Into, which is empty, steps that cover all of the job's extent.
void walkPath(const JobExtent &Job, Sweep &Spans, CompileIndex &Compiles,
              Path &Into);

} // namespace tasktrail

#endif
