// The hooks that spawn, enter and leave tasks. In the steady state they take
// no lock, allocate nothing and make no system call.

#include "core/LaneGuard.h"
#include "tasks/JobDetails.h"
#include "tasks/Jobs.h"
#include "tasks/Jumps.h"
#include "tasks/QuickJobs.h"
#include "tasks/Slices.h"
#include "tasks/Tasks.h"
#include "tasks/Until.h"

using namespace tasktrail::rt;

TASKTRAIL_RARE static tasktrail_token spawn(tasktrail_site *Handle,
                                            tasktrail_values Stage) {
  LaneGuard L;
  return L ? spawnTask(*L, Handle, Stage) : Token();
}

[[gnu::always_inline]] static inline tasktrail_token
spawnFrom(uintptr_t Stack, tasktrail_site *Handle, tasktrail_values Stage) {
  Token Task;
  if (tryQuickly([&](Lane &L) __attribute__((always_inline)) {
        return trySpawn(L, knownSite(Handle), Stage, Stack, Task);
      }))
    return Task;
  return spawn(Handle, Stage);
}

/// It is apart so that other spawns need not save the registers that it takes.
[[gnu::noinline]] static tasktrail_token
spawnInStage(tasktrail_site *Handle, tasktrail_values Stage, uintptr_t Stack) {
  return spawnFrom(Stack, Handle, Stage);
}

tasktrail_token __tasktrail_spawn(tasktrail_site *Handle,
                                  tasktrail_values Stage) noexcept {
  uintptr_t Stack = TASKTRAIL_CALLER_STACK;
  return TASKTRAIL_UNLIKELY(Stage) ? spawnInStage(Handle, Stage, Stack)
                                   : spawnFrom(Stack, Handle, 0);
}

TASKTRAIL_RARE tasktrail_token
__tasktrail_respawn(tasktrail_site *Handle, tasktrail_values Stage,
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

TASKTRAIL_RARE static void leave(tasktrail_mark Mark) {
  LaneGuard L(LaneGuard::AnyFrame);
  if (!L || !Mark)
    return;
  if (TASKTRAIL_UNLIKELY(Mark != L->depth()))
    explainMismatch(*L, Mark);
  popTo(*L, Mark);
}

void __tasktrail_leave(tasktrail_mark Mark) noexcept {
  if (!tryQuickly([&](Lane &L) {
        const Scope &Slice = *L.Top;
        if (!Mark || L.depth() != Mark || !tryPopSlice(L, 0, ScopeClosesJob))
          return false;
        if (TASKTRAIL_UNLIKELY(Slice.Flags & ScopeClosesJob))
          closeJob(Slice.Task.job());
        return true;
      }))
    leave(Mark);
}

TASKTRAIL_RARE tasktrail_token __tasktrail_current() noexcept {
  LaneGuard L;
  return L ? L->Top->Task : Token();
}

TASKTRAIL_RARE static tasktrail_mark
beginAnyJob(tasktrail_site *Handle, tasktrail_values Values, uintptr_t Stack) {
  LaneGuard L(HookCall{Stack});
  if (!L)
    return 0;
  // The coroutine will be the job's, so its spawned task runs now or never.
  if (L->Top->is(ScopeKind::Creation))
    startCreatedTask(*L);
  const ValueList &Given = L->Values.take(Values);
  Site *Origin = siteToRecord(Handle);
  return Origin ? L->markOf(beginJob(*L, *Origin, Given)) : 0;
}

tasktrail_mark __tasktrail_job(tasktrail_site *Handle,
                               tasktrail_values Values) noexcept {
  tasktrail_mark Mark = 0;
  uintptr_t Stack = TASKTRAIL_CALLER_STACK;
  if (tryQuickly([&](Lane &L) {
        Mark = L.depth() + 1;
        return tryBeginJob(L, knownSite(Handle), Values, Stack);
      }))
    return Mark;
  return beginAnyJob(Handle, Values, Stack);
}

TASKTRAIL_RARE static void anchor(tasktrail_mark Mark, uintptr_t Stack,
                                  uintptr_t *Canary,
                                  const uintptr_t *ReturnSlot) {
  if (LaneGuard L(LaneGuard::AnyFrame); L && Mark && Mark == L->depth())
    L->Top->Frame.tieTo(Stack, Canary, ReturnSlot);
}

void __tasktrail_anchor(tasktrail_mark Mark, void *Canary,
                        const void *ReturnSlot) noexcept {
  uintptr_t Stack = TASKTRAIL_CALLER_STACK;
  auto *Word = static_cast<uintptr_t *>(Canary);
  const auto *Slot = static_cast<const uintptr_t *>(ReturnSlot);
  if (!tryQuickly([&](Lane &L) {
        return Mark && Mark == L.depth() &&
               L.Top->Frame.tryTieTo(Stack, Word, Slot);
      }))
    anchor(Mark, Stack, Word, Slot);
}

TASKTRAIL_RARE tasktrail_mark
__tasktrail_until(tasktrail_site *Handle) noexcept {
  LaneGuard L;
  Site *Origin = L ? resolveSite(Handle) : nullptr;
  return Origin ? L->markOf(leaveJobsOf(*L, *Origin)) : 0;
}
