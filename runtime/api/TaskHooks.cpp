// The hooks that spawn, enter and leave tasks. In the steady state they take
// no lock, allocate nothing and make no system call.

#include "core/LaneGuard.h"
#include "tasks/JobDetails.h"
#include "tasks/Jobs.h"
#include "tasks/Jumps.h"
#include "tasks/Slices.h"
#include "tasks/Tasks.h"
#include "tasks/Until.h"

using namespace tasktrail::rt;

[[gnu::noinline]] static tasktrail_token spawn(tasktrail_site *Handle,
                                               tasktrail_values Stage) {
  LaneGuard L;
  return L ? spawnTask(*L, Handle, Stage) : Token();
}

tasktrail_token __tasktrail_spawn(tasktrail_site *Handle,
                                  tasktrail_values Stage) noexcept {
  Token Task;
  uintptr_t Stack = TASKTRAIL_CALLER_STACK;
  if (!Stage && tryQuickly([&](Lane &L) {
        return trySpawn(L, knownSite(Handle), Stack, Task);
      }))
    return Task;
  return spawn(Handle, Stage);
}

tasktrail_token __tasktrail_respawn(tasktrail_site *Handle,
                                    tasktrail_values Stage,
                                    tasktrail_token Earlier) noexcept {
  LaneGuard L;
  return L ? spawnTask(*L, Handle, Stage, Earlier) : Token();
}

/// Most coroutines suspend as soon as they are made. Were that a slice, their
/// tasks would seem never to queue.
static Scope *beginCreation(Lane &L, Token Task) {
  Scope *Open = pushInnerScope(L, ScopeKind::Creation, 0);
  if (!Open)
    return nullptr;
  Open->Task = Task.withoutEntryFlags();
  L.share(Task.stage()).Started += !isPaused();
  return Open;
}

TASKTRAIL_RARE static tasktrail_mark enter(Token Task, HookCall Hook) {
  LaneGuard L(Hook);
  if (!L)
    return 0;
  Scope *Open = Task.is(Token::Sliceless) ? beginCreation(*L, Task)
                : Task.stage() ? pushSlice(*L, Task, SliceStart::Call, 0)
                               : pushResumption(*L, Task, 0);
  if (Open)
    Open->Frame.tieTo(Hook);
  return L->markOf(Open);
}

tasktrail_mark __tasktrail_enter(tasktrail_token Task) noexcept {
  tasktrail_mark Mark = 0;
  HookCall Hook = HookCall::ofThisHook();
  if (tryQuickly([&](Lane &L) {
        Mark = L.depth() + 1;
        return tryPushSlice(L, Task, SliceStart::Call, 0, &Hook);
      }))
    return Mark;
  return enter(Task, Hook);
}

TASKTRAIL_RARE tasktrail_mark
__tasktrail_resume(tasktrail_token Task) noexcept {
  LaneGuard L;
  return L ? L->markOf(pushResumption(*L, Task, 0)) : 0;
}

[[gnu::noinline]] static void leave(tasktrail_mark Mark) {
  LaneGuard L(LaneGuard::AnyFrame);
  if (!L || !Mark)
    return;
  if (TASKTRAIL_UNLIKELY(Mark != L->depth()))
    explainMismatch(*L, Mark);
  uint64_t Job = L->Top->Task.job();
  if (L->depth() == Mark && Gate.QuickFor && tryPopSlice(*L, ScopeClosesJob))
    closeJob(Job);
  else
    popTo(*L, Mark);
}

void __tasktrail_leave(tasktrail_mark Mark) noexcept {
  if (!tryQuickly([&](Lane &L) {
        return Mark && L.depth() == Mark && tryPopSlice(L, 0);
      }))
    leave(Mark);
}

TASKTRAIL_RARE tasktrail_token __tasktrail_current() noexcept {
  LaneGuard L;
  return L ? L->Top->Task : Token();
}

tasktrail_mark __tasktrail_job(tasktrail_site *Handle,
                               tasktrail_values Values) noexcept {
  LaneGuard L;
  if (!L)
    return 0;
  // The coroutine will be the job's, so its spawned task runs now or never.
  if (L->Top->is(ScopeKind::Creation))
    startCreatedTask(*L);
  const ValueList &Given = L->Values.take(Values);
  Site *Origin = siteToRecord(Handle);
  return Origin ? L->markOf(beginJob(*L, *Origin, Given)) : 0;
}

TASKTRAIL_RARE tasktrail_mark
__tasktrail_until(tasktrail_site *Handle) noexcept {
  LaneGuard L;
  Site *Origin = L ? resolveSite(Handle) : nullptr;
  return Origin ? L->markOf(leaveJobsOf(*L, *Origin)) : 0;
}
