// The listing of stages.

#ifndef TASKTRAIL_PARSERS_STAGES_H
#define TASKTRAIL_PARSERS_STAGES_H

#include "parsers/Listing.h"

namespace tasktrail {

std::unique_ptr<ListingBase> listStages(ListingOptions Options);

} // namespace tasktrail

#endif
