// The records that only a follower of a growing log delivers.
//
// The processes that it follows run side by side, so their records are mixed. A
// job comes when it is done, after its tasks. A task with thousands of slices
// comes after some of them, whose Owner has its figures so far. What a
// process's records point to lasts until the first Pause after its last Moment.

#ifndef TASKTRAIL_READER_FOLLOWING_H
#define TASKTRAIL_READER_FOLLOWING_H

#include "tasktrail/records.h"

namespace tasktrail {

/// What is true of a process now. It comes before each Pause.
struct Moment {
  static constexpr std::string_view Kind = "moment";
  struct OpenJob {
    const records::JobRef *Job;
    records::WorkState State;
    uint64_t AgeNs;
    /// The innermost wait, compile or co_await, or else null.
    const records::Site *At;
  };
  const records::Process *Proc = nullptr;
  uint64_t TimeNs = 0;
  /// The process has ended.
  bool Last = false;
  /// The totals so far. Under a selection, those of the selected tasks.
  std::vector<records::StageTotals> Stages;
  /// The selected jobs that are not done, in no order.
  std::vector<OpenJob> Unfinished;
  /// Only if Last, and if that kind of record is wanted.
  std::vector<records::ThreadName> Threads;
};

/// Output that is held back should now be written.
struct Pause {
  static constexpr std::string_view Kind = "pause";
  /// Every log has been read, so the moments since the last pause are all.
  bool CaughtUp = true;
};

} // namespace tasktrail

#endif
