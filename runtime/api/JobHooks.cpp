// The hooks for a job that is several calls, or that is described after it has
// begun.

#include "core/LaneGuard.h"
#include "tasks/JobDetails.h"
#include "tasks/Jobs.h"
#include "tasks/Slices.h"

namespace tasktrail::rt {

/// Starts another slice of a job's own task, and has the job open meanwhile.
static Scope *resumeJob(Lane &L, Site &Origin, Token Task, const Text &Name) {
  Scope *Slice = pushSlice(L, Task, SliceStart::Resumption, 0);
  if (!Slice || !reopenJob(Task.job()))
    return Slice;
  Slice->Origin = &Origin;
  Slice->Flags |= ScopeClosesJob;
  if (Process.Logging)
    showJob(L, slotOf(Task.job()), Origin, Task,
            LoggedText(Name, Origin.Flags & SitePrivateLabel).Shown);
  return Slice;
}

static Scope *takeStep(Lane &L, Site &Origin, const ValueList &Given,
                       unsigned Step) {
  auto &Latest = L.LatestSteps;
  uint64_t Current = L.Top->Task.job();
  if (Latest.Rule == Origin.Family && Latest.Thread == L.ThreadId &&
      Latest.Generation == Process.Generation) {
    // One step calls another.
    if (Current == Latest.Task.job())
      return nullptr;
    if (Current == Latest.Outside && Step > Latest.Step) {
      Latest.Step = Step;
      return resumeJob(L, Origin, Latest.Task, Given.Joined);
    }
  }
  Scope *Slice =
      Step == tasktrail_last_step ? nullptr : beginJob(L, Origin, Given);
  if (Slice)
    Latest = {Slice->Task,        Current,   Origin.Family, Step,
              Process.Generation, L.ThreadId};
  return Slice;
}

} // namespace tasktrail::rt

using namespace tasktrail;
using namespace tasktrail::rt;

tasktrail_mark __tasktrail_job_step(tasktrail_site *Handle,
                                    tasktrail_values Values,
                                    unsigned Step) noexcept {
  LaneGuard L;
  if (!L)
    return 0;
  const ValueList &Given = L->Values.take(Values);
  Site *Origin = siteToRecord(Handle);
  return Origin ? L->markOf(takeStep(*L, *Origin, Given, Step)) : 0;
}

void __tasktrail_describe_job(tasktrail_site *Handle,
                              tasktrail_values Values) noexcept {
  LaneGuard L;
  if (!L)
    return;
  const ValueList &Given = L->Values.take(Values);
  if (!L->Top->Task.job() || !Process.Logging)
    return;
  if (Site *Origin = siteToRecord(Handle); Origin && logSite(*Origin))
    describeJob(*L, *Origin, Given);
}
