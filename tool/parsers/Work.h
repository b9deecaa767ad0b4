// The listings of tasks and of jobs.

#ifndef TASKTRAIL_PARSERS_WORK_H
#define TASKTRAIL_PARSERS_WORK_H

#include "parsers/Listing.h"

namespace tasktrail {

std::unique_ptr<ListingBase> listTasks(ListingOptions Options);
std::unique_ptr<ListingBase> listJobs(ListingOptions Options);

} // namespace tasktrail

#endif
