// Logs adds and removes, in one order for all threads.

#ifndef TASKTRAIL_RUNTIME_REGISTRY_REGISTRY_H
#define TASKTRAIL_RUNTIME_REGISTRY_REGISTRY_H

#include "core/Lane.h"
#include "core/Sites.h"

namespace tasktrail::rt {

/// Returns the mark of the add's scope, if its site has one.
tasktrail_mark recordAdd(Lane &L, Site &Origin, const ValueList &Values,
                         const Caller &From);
void recordRemove(Lane &L, Site &Origin, const ValueList &Values,
                  const Caller &From);
void recordReset(Lane &L, Site &Origin, uint64_t Instance);

} // namespace tasktrail::rt

#endif
