// The listing of what lies above and below a task.

#ifndef TASKTRAIL_ANALYSIS_TREE_H
#define TASKTRAIL_ANALYSIS_TREE_H

#include "analysis/Listing.h"
#include "support/NearMisses.h"

namespace tasktrail {

/// Target is a task's id, or else the name of any number of jobs. Close is
/// given the names of the jobs.
std::unique_ptr<ListingBase> listTree(ListingOptions Options,
                                      std::string Target, NearMisses &Close);

} // namespace tasktrail

#endif
