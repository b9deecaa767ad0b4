// The listing of each profiled stage's hottest functions.

#ifndef TASKTRAIL_ANALYSIS_PROFILE_H
#define TASKTRAIL_ANALYSIS_PROFILE_H

#include "analysis/Listing.h"
#include "support/NameList.h"

namespace tasktrail {

struct ProfileOptions {
  NameList Stages;
  /// The most functions of one stage; 0 is all.
  uint64_t PerStage = 0;
};

std::unique_ptr<ListingBase> listProfile(ListingOptions Options,
                                         ProfileOptions Chosen);

} // namespace tasktrail

#endif
