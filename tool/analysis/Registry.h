// The listings of registrations and of their collisions.

#ifndef TASKTRAIL_ANALYSIS_REGISTRY_H
#define TASKTRAIL_ANALYSIS_REGISTRY_H

#include "analysis/Listing.h"

namespace tasktrail {

/// Whether a key is the pattern itself, or matches it as a glob.
bool matchesKey(std::string_view Pattern, std::string_view Key);

/// The same, but also by the name that the registry's library prints for it.
bool namesKey(std::string_view Pattern, std::string_view Registry,
              std::string_view Key);

/// As people see it: marked if it is null, empty or cut.
std::string displayKey(const records::Registration &Of);

using RegistrationFilter = std::function<bool(const records::Registration &)>;

std::unique_ptr<ListingBase> listRegistrations(ListingOptions Options,
                                               RegistrationFilter Wanted);
std::unique_ptr<ListingBase> listDuplicates(ListingOptions Options,
                                            RegistrationFilter Wanted);

} // namespace tasktrail

#endif
