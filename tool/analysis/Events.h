// The listing of the program's own events.

#ifndef TASKTRAIL_ANALYSIS_EVENTS_H
#define TASKTRAIL_ANALYSIS_EVENTS_H

#include "analysis/Listing.h"
#include "support/NameList.h"

namespace tasktrail {

std::unique_ptr<ListingBase> listEvents(ListingOptions Options, NameList Kinds);

} // namespace tasktrail

#endif
