// Findings about lost or damaged records and failed parsers.
//
// This listens to the sink and is not a parser itself, because a parser may
// fail before another starts or after it has finished.

#ifndef TASKTRAIL_REPORT_PROBLEMS_H
#define TASKTRAIL_REPORT_PROBLEMS_H

#include "reader/Sink.h"
#include "report/sections/Part.h"

namespace tasktrail::report {

class Problems {
public:
  Problems(Sink &Records, llvm::StringRef LogPath);
  Presentation take();

private:
  struct Tally {
    uint64_t Count = 0;
    Finding Found{Finding::Level::Incomplete, ""};
  };
  std::map<std::string, Tally> ByName;
};

} // namespace tasktrail::report

#endif
