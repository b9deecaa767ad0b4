// A token names its job but not that job's rule, nor what the job began in. A
// table by the job's number has both. They are needed after the job has been
// closed, so an entry stays until a later job takes its place.

#include "tasks/Until.h"
#include "base/Lock.h"
#include "tasks/Jobs.h"
#include "tasks/Slices.h"

namespace tasktrail::rt {

namespace {

struct JobStart {
  std::atomic<uint32_t> InUse = 0;
  uint64_t Job = 0;
  const SiteFamily *Rule = nullptr;
  Token Outside;
};

} // namespace

static JobStart JobStarts[JobSlotCount];

void rememberOutside(uint64_t Job, const Site &Origin, Token Outside) {
  JobStart &Entry = JobStarts[Job % std::size(JobStarts)];
  SpinLock Guard(Entry.InUse);
  Entry.Job = Job;
  Entry.Rule = Origin.Family;
  Entry.Outside = Outside;
}

/// If the task's job is of that rule, replaces the task with the one outside.
static bool stepOutside(Token &Task, const SiteFamily *Rule) {
  if (!Task.is(Token::JobHasUntil))
    return false;
  JobStart &Entry = JobStarts[Task.job() % std::size(JobStarts)];
  SpinLock Guard(Entry.InUse);
  // A job that has lost its entry is taken to be of this rule, and in no other.
  bool Known = Entry.Job == Task.job();
  if (Known && Entry.Rule != Rule)
    return false;
  Task = Known ? Entry.Outside : Token();
  return true;
}

Scope *leaveJobsOf(Lane &L, const Site &Until) {
  Token Task = L.Top->Task;
  if (!stepOutside(Task, Until.Family))
    return nullptr;
  while (stepOutside(Task, Until.Family))
    continue;
  // The coroutine will not be the spawned task's, so that runs now or never.
  if (L.Top->is(ScopeKind::Creation))
    startCreatedTask(L);
  return pushResumption(L, Task, 0);
}

} // namespace tasktrail::rt
