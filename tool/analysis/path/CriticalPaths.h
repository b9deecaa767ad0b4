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
  /// Called for each job, in order of id. The path is used again, unless it is
  /// moved out.
  using Taker = std::function<void(std::unique_ptr<Path> &)>;

  /// With a null filter, every job is wanted.
  CriticalPaths(Filter Wanted, Taker Take);
  ~CriticalPaths();
  /// From Parser::start.
  void subscribe(ParserContext &Context);
  /// Calls the taker, once the whole log has been read.
  void finish();

private:
  class Gatherer;
  bool wants(const records::JobRef *Job);

  Filter Wanted;
  Taker Take;
  records::Id LatestJob;
  bool LatestIsWanted = false;
  std::unique_ptr<Gatherer> Read;
};

} // namespace tasktrail

#endif
