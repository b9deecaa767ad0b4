// The registrations that the process remembers, for tasktrail::where and to
// see a duplicate as it is made.
//
// An add only appends to the journal. That is indexed when a question is asked,
// which in most programs is never.

#ifndef TASKTRAIL_RUNTIME_REGISTRY_KEYINDEX_H
#define TASKTRAIL_RUNTIME_REGISTRY_KEYINDEX_H

#include "core/Sites.h"
#include "tasktrail/detail/header_abi.h"

namespace tasktrail::rt {

/// The site of the registration that the journal's last add collided with, or
/// null.
const Site *findDuplicated() TASKTRAIL_NEEDS_LOCK;

/// Empties the index, keeping its memory, after the journal was rewritten.
void restartKeyIndex() TASKTRAIL_NEEDS_LOCK;

/// Stores up to Capacity registrations, newest first, and counts them all.
size_t findRegistrations(const Text &RegistryName, const Text &Key,
                         tasktrail_registration *Found, size_t Capacity);

} // namespace tasktrail::rt

#endif
