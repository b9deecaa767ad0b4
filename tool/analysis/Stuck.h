// The jobs that are not done, with their async stacks.

#ifndef TASKTRAIL_ANALYSIS_STUCK_H
#define TASKTRAIL_ANALYSIS_STUCK_H

#include "analysis/Listing.h"

namespace tasktrail {

/// Which jobs to list, and what else was found.
struct StuckSearch {
  uint64_t OlderThanNs = 0;
  /// Leaves out the processes that have ended.
  bool OnlyLive = false;
  /// A listed job is pending; a process is running.
  bool AnyPending = false, AnyLive = false;
  /// A listed job may be younger than OlderThanNs, as its log has no known end.
  bool AnyOfUnknownAge = false;
  /// How many were left out as too young, in processes that died under them.
  uint64_t YoungAtDeath = 0;
};

/// Oldest first, unless the options say otherwise. A compile in progress
/// outside any job has a row too.
std::unique_ptr<ListingBase> listStuck(ListingOptions Options,
                                       StuckSearch &Search);

/// For a summary: how many jobs are unfinished, and the few oldest.
class OldestUnfinished {
public:
  void add(const records::UnfinishedJob &Given);
  uint64_t count() const { return Count; }
  Value forScripts() const;
  Section forPeople() const;

private:
  struct Kept {
    uint64_t AgeNs;
    Value Fields;
    std::vector<Value> Cells;
  };
  uint64_t Count = 0;
  std::vector<Kept> Oldest;
};

/// For people: the time of work that was unfinished at the end of a process's
/// log, which is a lower bound if that end is not known.
Value timeSoFar(const records::Process &Of, uint64_t Nanoseconds);

} // namespace tasktrail

#endif
