// The listing of the program's own events.

#ifndef TASKTRAIL_ANALYSIS_EVENTS_H
#define TASKTRAIL_ANALYSIS_EVENTS_H

#include "analysis/Listing.h"

namespace tasktrail {

/// Kinds is a list of names and globs, or empty for all.
std::unique_ptr<ListingBase> listEvents(ListingOptions Options,
                                        std::string Kinds);

} // namespace tasktrail

#endif
