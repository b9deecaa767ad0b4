// What adding a key that is still registered does, under each policy.
//
// The runtime answers tasktrail::where from this, and the reader replays a log
// with it, so the two agree on which add is active.

#ifndef TASKTRAIL_INTERNAL_DUPLICATES_H
#define TASKTRAIL_INTERNAL_DUPLICATES_H

#include "site_table.h"

namespace tasktrail {

/// Whether the adds that were active become shadowed.
constexpr bool shadowsEarlier(DuplicatePolicy Policy) {
  return Policy == DuplicatePolicy::LastWins;
}

/// Whether the new add is shadowed from the start.
constexpr bool shadowsAdded(DuplicatePolicy Policy) {
  return Policy == DuplicatePolicy::FirstWins ||
         Policy == DuplicatePolicy::Fatal;
}

/// Whether the add counts as a duplicate.
constexpr bool reportsDuplicate(DuplicatePolicy Policy) {
  return Policy != DuplicatePolicy::Allowed;
}

} // namespace tasktrail

#endif
