// The listings of tasks and of jobs.

#ifndef TASKTRAIL_ANALYSIS_WORK_H
#define TASKTRAIL_ANALYSIS_WORK_H

#include "analysis/Listing.h"

namespace tasktrail {

std::unique_ptr<ListingBase> listTasks(ListingOptions Options);
std::unique_ptr<ListingBase> listJobs(ListingOptions Options);

} // namespace tasktrail

#endif
