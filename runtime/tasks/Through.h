// Scopes that record what a helper does at the place where it was called.

#ifndef TASKTRAIL_RUNTIME_TASKS_THROUGH_H
#define TASKTRAIL_RUNTIME_TASKS_THROUGH_H

#include "core/Lane.h"
#include "core/Sites.h"

namespace tasktrail::rt {

/// The scope in the current slice that stands for this site, or null.
const Scope *findThrough(Lane &L, const Site &Inner);

/// Returns null if another scope stands for the site already.
Scope *beginThrough(Lane &L, Site &Origin, const Caller &From);

} // namespace tasktrail::rt

#endif
