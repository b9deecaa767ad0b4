// The listings of compiles.

#ifndef TASKTRAIL_ANALYSIS_COMPILES_H
#define TASKTRAIL_ANALYSIS_COMPILES_H

#include "analysis/Listing.h"

namespace tasktrail {

/// Every group is of one engine.
enum class CompileGroup : uint8_t { Engine, Label, Site };

std::unique_ptr<ListingBase> listCompiles(ListingOptions Options);
std::unique_ptr<ListingBase> listCompileGroups(ListingOptions Options,
                                               CompileGroup By);

} // namespace tasktrail

#endif
