// Ends a job's work at the function that its rule names as `until`, such as the
// read of a connection's next request.

#ifndef TASKTRAIL_RUNTIME_TASKS_UNTIL_H
#define TASKTRAIL_RUNTIME_TASKS_UNTIL_H

#include "core/Lane.h"
#include "core/Sites.h"

namespace tasktrail::rt {

/// Notes the task in which a job of a SiteHasUntil site has begun.
void rememberOutside(uint64_t Job, const Site &Origin, Token Outside);

/// If the current job is of the site's rule, resumes the task in which it
/// began. Returns that scope, or null.
Scope *leaveJobsOf(Lane &L, const Site &Until);

} // namespace tasktrail::rt

#endif
