// The registrations that the process remembers, for tasktrail::where and to
// see a duplicate as it is made.
//
// An add only appends to the journal. That is indexed when a question is asked,
// which in most programs is never. All of this needs the Lock.

#ifndef TASKTRAIL_RUNTIME_KEYINDEX_H
#define TASKTRAIL_RUNTIME_KEYINDEX_H

#include "Sites.h"

namespace tasktrail::rt {

/// The site of the registration that the journal's last add collided with, or
/// null.
const Site *findDuplicated();

/// Drops the index, which a fork may have caught in mid-change.
void forgetKeyIndex();

} // namespace tasktrail::rt

#endif
