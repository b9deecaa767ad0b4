// Finds the critical paths of jobs, in one pass and in bounded memory.

#ifndef TASKTRAIL_ANALYSIS_PATH_CRITICALPATHS_H
#define TASKTRAIL_ANALYSIS_PATH_CRITICALPATHS_H

#include "analysis/path/Path.h"
#include "tasktrail/parser.h"
#include <functional>

namespace tasktrail {

/// A part of a parser, which must outlive the reading.
class CriticalPaths {
public:
  using Filter = std::function<bool(const records::JobRef &)>;
  /// Called at the end of each process, after its Job records, for each job in
  /// order of number. The path is used again, unless it is moved out.
  using Taker = std::function<void(std::unique_ptr<Path> &)>;

  /// With a null filter, every job is wanted.
  CriticalPaths(Filter Wanted, Taker Take);
  ~CriticalPaths();
  /// From Parser::start.
  void subscribe(ParserContext &Context);

private:
  class Gatherer;
  bool wants(const records::JobRef *Job);

  Filter Wanted;
  Taker Take;
  records::Id LatestJob;
  bool LatestIsWanted = false;
  /// Of the process that is being read.
  std::unique_ptr<Gatherer> Read;
};

} // namespace tasktrail

#endif
