// The listing of stages.

#ifndef TASKTRAIL_ANALYSIS_STAGES_H
#define TASKTRAIL_ANALYSIS_STAGES_H

#include "analysis/Listing.h"

namespace tasktrail {

std::unique_ptr<ListingBase> listStages(ListingOptions Options);

} // namespace tasktrail

#endif
