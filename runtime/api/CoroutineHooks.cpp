// The hooks that keep a coroutine's task current across suspensions.
//
// Once a suspended coroutine's handle is published, another thread may resume
// and destroy it. So the hook that leaves takes no mark, which would be read
// from the coroutine's state, and instead finds the nearest coroutine's scope.

#include "core/LaneGuard.h"
#include "tasks/Jobs.h"
#include "tasks/Jumps.h"
#include "tasks/Slices.h"

using namespace tasktrail::rt;

void __tasktrail_coro_begin() noexcept {
  if (LaneGuard L; L && !pushInnerScope(*L, ScopeKind::Plain, ScopeOfCoroutine))
    ++L->MissingScopes;
}

[[gnu::noinline]] static void resume(Token Task, HookCall Hook) {
  LaneGuard L(Hook);
  if (!L)
    return;
  if (Scope *Open = pushResumption(*L, Task, ScopeOfCoroutine))
    Open->Frame.tieTo(Hook);
  else
    ++L->MissingScopes;
}

void __tasktrail_coro_resume(tasktrail_token Task) noexcept {
  HookCall Hook = HookCall::ofThisHook();
  if (!tryQuickly([&](Lane &L) {
        return tryPushSlice(L, Task, SliceStart::Resumption, ScopeOfCoroutine,
                            &Hook);
      }))
    resume(Task, Hook);
}

void __tasktrail_coro_destroy(tasktrail_token Task) noexcept {
  LaneGuard L;
  if (!L)
    return;
  Scope *Open =
      Token(Task).is(Token::Sliceless) || L->Top->Task.isSameTask(Task)
          ? pushInnerScope(*L, ScopeKind::Plain, ScopeOfCoroutine)
          : pushResumption(*L, Task, ScopeOfCoroutine);
  if (Open)
    Open->Task = Token(Task).withoutEntryFlags();
  else
    ++L->MissingScopes;
}

[[gnu::noinline]] static void leave() {
  LaneGuard L(LaneGuard::AnyFrame);
  if (!L)
    return;
  if (TASKTRAIL_UNLIKELY(L->MissingScopes)) {
    --L->MissingScopes;
    return;
  }
  tasktrail_mark Depth = findScope(*L, ScopeOfCoroutine);
  if (!Depth)
    return;
  if (TASKTRAIL_UNLIKELY(Depth != L->depth())) {
    endAbandonedAbove(*L, Depth);
    countCutCompiles(*L, Depth);
    // A tasktrail::Job goes on with the coroutine; its destructor closes it.
    for (Scope *Open = L->Top; L->markOf(Open) != Depth; --Open)
      if (Open->Flags & ScopeOfHeader)
        Open->Flags &= ~ScopeClosesJob;
  }
  popTo(*L, Depth);
}

void __tasktrail_coro_leave() noexcept {
  if (!tryQuickly([](Lane &L) {
        return !L.MissingScopes && tryPopSlice(L, ScopeOfCoroutine);
      }))
    leave();
}

void __tasktrail_coro_end_job() noexcept {
  if (LaneGuard L; L && L->Top->Task.is(Token::IsJob))
    closeJob(L->Top->Task.job());
}
