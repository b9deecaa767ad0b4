// The listing of one job's critical path.

#ifndef TASKTRAIL_ANALYSIS_WHY_H
#define TASKTRAIL_ANALYSIS_WHY_H

#include "analysis/Listing.h"
#include "support/NearMisses.h"

namespace tasktrail {

struct WhyQuery {
  explicit WhyQuery(std::string Target)
      : Target(std::move(Target)), Close(this->Target) {}

  /// A job's name or id.
  std::string Target;
  /// People are shown each step too, and not the sums that matter.
  bool EveryStep = false;

  // What the listing found.
  NearMisses Close;
  /// The slowest of them is listed.
  uint64_t Matches = 0;
  records::Id Listed;
  /// One line, for people.
  std::string Totals;
  /// The path's run time beyond the job's own, if that is enough to mislead.
  uint64_t ForeignNs = 0;
  /// How much of the job's start is older than the log.
  uint64_t OverwrittenNs = 0;
  /// The log's rows have such a job, even if its records are lost.
  bool IsUnfinished = false;
};

std::unique_ptr<ListingBase> listWhy(ListingOptions Options, WhyQuery &Query);

} // namespace tasktrail

#endif
