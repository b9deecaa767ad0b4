// The listings of compiles.

#ifndef TASKTRAIL_PARSERS_COMPILES_H
#define TASKTRAIL_PARSERS_COMPILES_H

#include "parsers/Listing.h"

namespace tasktrail {

/// Every group is of one engine.
enum class CompileGroup : uint8_t { Engine, Label, Site };

std::unique_ptr<ListingBase> listCompiles(ListingOptions Options);
std::unique_ptr<ListingBase> listCompileGroups(ListingOptions Options,
                                               CompileGroup By);

} // namespace tasktrail

#endif
