// Logs what a job's own record lacks: its links, and a name or a group that is
// given late.
//
// A job that says it is part of another is a job like any other here. The
// reader finds that other, which may be of any process, and joins the two.

#ifndef TASKTRAIL_RUNTIME_TASKS_JOBDETAILS_H
#define TASKTRAIL_RUNTIME_TASKS_JOBDETAILS_H

#include "tasks/Tasks.h"

namespace tasktrail::rt {

// These two concern the current job, and need a log.

void logLinks(Lane &L, const ValueList &Given);
void describeJob(Lane &L, const Site &Origin, const ValueList &Given);

/// enterJob, with all that a rule may give.
inline Scope *beginJob(Lane &L, Site &Origin, const ValueList &Given) {
  Scope *Slice =
      enterJob(L, Origin, Given.Joined, Given.group(), Given.traceParent());
  if (TASKTRAIL_UNLIKELY(Given.Link | Given.PartOf) && Slice && Process.Logging)
    logLinks(L, Given);
  return Slice;
}

} // namespace tasktrail::rt

#endif
