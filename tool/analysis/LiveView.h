// What a followed log's processes are doing, as the tables of `top`.

#ifndef TASKTRAIL_ANALYSIS_LIVEVIEW_H
#define TASKTRAIL_ANALYSIS_LIVEVIEW_H

#include "analysis/Analysis.h"

namespace tasktrail {

class LiveView : public Analysis {
public:
  struct Frame {
    /// The processes, and then a line for each kind of warning.
    std::vector<std::string> Heading;
    /// Those that have any rows, each with its most notable ones first.
    std::vector<Table> Tables;
  };
  /// As of the follower's latest pause.
  virtual Frame frame() const = 0;
};

std::unique_ptr<LiveView> viewLive();

} // namespace tasktrail

#endif
