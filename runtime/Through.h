// Scopes that record what a helper does at the place where it was called.

#ifndef TASKTRAIL_RUNTIME_THROUGH_H
#define TASKTRAIL_RUNTIME_THROUGH_H

#include "Lane.h"

namespace tasktrail::rt {

/// The scope in the current slice that stands for this site, or null.
const Frame *findThrough(Lane &L, const Site &Inner);

} // namespace tasktrail::rt

#endif
