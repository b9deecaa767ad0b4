// The hooks that start and end the slices of tasks and jobs. In the steady
// state they wait for no other thread, allocate nothing and make no system
// call.

#include "api/ValueHooks.h"
#include "core/LaneGuard.h"
#include "tasks/JobDetails.h"
#include "tasks/Jobs.h"
#include "tasks/Jumps.h"
#include "tasks/QuickJobs.h"
#include "tasks/Slices.h"
#include "tasks/Tasks.h"
#include "tasks/Until.h"

using namespace tasktrail::rt;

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
        if (L.depth() != Mark || !tryPopSlice(L, 0, ScopeClosesJob))
          return false;
        if (TASKTRAIL_UNLIKELY(Slice.Flags & ScopeClosesJob))
          closeJob(&L, Slice.Task.job());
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
  uintptr_t Stack = TASKTRAIL_CALLER_STACK;
  Lane *L = ThisThread.Current;
  const ValueList *Given = L && Values ? L->Values.peek(Values) : nullptr;
  if (Given && !(Given->TraceParentSize | Given->Link | Given->PartOf)) {
    const Text *Group = Given->GroupParts ? &Given->Group : nullptr;
    if (tasktrail_mark Mark = tryBeginJob(
            {Handle, Given->Joined.view(), Group, Stack, nullptr, nullptr})) {
      L->Values.pop(Values);
      return Mark;
    }
  }
  return beginAnyJob(Handle, Values, Stack);
}

/// This touches nothing but a scope, so it needs no gate.
static void anchor(tasktrail_mark Mark, uintptr_t Stack, uintptr_t *Canary,
                   const uintptr_t *ReturnSlot) {
  Lane *L = ThisThread.Current;
  if (TASKTRAIL_UNLIKELY(!L) || TASKTRAIL_UNLIKELY(ThisThread.Busy))
    return;
  BusyGuard Busy;
  if (TASKTRAIL_LIKELY(Mark && Mark == L->depth()))
    L->Top->Frame.tieTo(Stack, Canary, ReturnSlot);
}

TASKTRAIL_RARE static tasktrail_mark beginNamedJob(const JobCall &Call) {
  tasktrail_values Values = listOf(Call.Name);
  tasktrail_mark Mark =
      Values ? beginAnyJob(Call.Handle, Values, Call.Stack) : 0;
  anchor(Mark, Call.Stack, Call.Canary, Call.ReturnSlot);
  return Mark;
}

tasktrail_mark __tasktrail_job_named(tasktrail_site *Handle, const char *Name,
                                     size_t Size, void *Canary,
                                     const void *ReturnSlot) noexcept {
  JobCall Call = {Handle,
                  {Name, Size},
                  nullptr,
                  TASKTRAIL_CALLER_STACK,
                  static_cast<uintptr_t *>(Canary),
                  static_cast<const uintptr_t *>(ReturnSlot)};
  tasktrail_mark Mark = tryBeginJob(Call);
  return TASKTRAIL_LIKELY(Mark) ? Mark : beginNamedJob(Call);
}

void __tasktrail_anchor(tasktrail_mark Mark, void *Canary,
                        const void *ReturnSlot) noexcept {
  anchor(Mark, TASKTRAIL_CALLER_STACK, static_cast<uintptr_t *>(Canary),
         static_cast<const uintptr_t *>(ReturnSlot));
}

TASKTRAIL_RARE tasktrail_mark
__tasktrail_until(tasktrail_site *Handle) noexcept {
  LaneGuard L;
  Site *Origin = L ? resolveSite(Handle) : nullptr;
  return Origin ? L->markOf(leaveJobsOf(*L, *Origin)) : 0;
}
