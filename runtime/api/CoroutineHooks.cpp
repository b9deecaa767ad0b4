// The hooks that keep a coroutine's task current across suspensions.
//
// Once a suspended coroutine's handle is published, another thread may resume
// and destroy it. So the hook that leaves takes no mark, which would be read
// from the coroutine's state, and instead finds the nearest coroutine's scope.

#include "core/LaneGuard.h"
#include "tasks/Coroutines.h"
#include "tasks/Jobs.h"
#include "tasks/Jumps.h"
#include "tasks/Slices.h"
#include <utility>

using namespace tasktrail::rt;

TASKTRAIL_RARE void __tasktrail_coro_begin() noexcept {
  if (LaneGuard L; L && !pushInnerScope(*L, ScopeKind::Plain, ScopeOfCoroutine))
    ++L->MissingScopes;
}

TASKTRAIL_RARE void __tasktrail_coro_resume(tasktrail_token Task) noexcept {
  HookCall Hook = HookCall::ofThisHook();
  LaneGuard L(Hook);
  if (!L)
    return;
  if (Scope *Open = pushResumption(*L, Task, ScopeOfCoroutine))
    Open->Frame.tieTo(Hook);
  else
    ++L->MissingScopes;
}

void __tasktrail_coro_start(tasktrail_coroutine *Raw, const void *Frame,
                            unsigned HasResult) noexcept {
  LaneGuard L;
  if (!L)
    return;
  if (tasktrail_mark Caller = HasResult ? findScope(*L, ScopeOfCoroutine) : 0)
    Coroutine::of(Raw).Caller = L->Bottom[Caller].Serial;
  if (Scope *Open = pushInnerScope(*L, ScopeKind::Plain, ScopeOfCoroutine))
    Open->Serial = reinterpret_cast<uint64_t>(Frame);
  else
    ++L->MissingScopes;
}

TASKTRAIL_RARE static void suspend(Coroutine &Of, tasktrail_site *Handle,
                                   const Awaiting &On) {
  LaneGuard L;
  if (!L)
    return;
  Token Task = L->Top->Task;
  if (!Of.isInThisLog() || !Of.Task.isSameTask(Task))
    takeRows(*L, Of, On.Frame);
  Site *At = showsCoroutines(Task) ? resolveSite(Handle) : nullptr;
  noteSuspension(*L, Of, At && logSite(*At) ? At->Number : 0, On);
}

void __tasktrail_coro_suspend(tasktrail_coroutine *Raw, tasktrail_site *Handle,
                              const void *Awaiter, size_t AwaiterSize,
                              const void *Frame, size_t FrameSize) noexcept {
  Coroutine &Of = Coroutine::of(Raw);
  Awaiting On{Awaiter, AwaiterSize, reinterpret_cast<uint64_t>(Frame),
              FrameSize};
  auto Attempt = [&](Lane &L) {
    if (!Of.isInThisLog() || !Of.Task.isSameTask(L.Top->Task))
      return false;
    const Site *At = nullptr;
    if (Handle && showsCoroutines(Of.Task) &&
        !((At = knownSite(Handle)) && At->isLogged()))
      return false;
    noteSuspension(L, Of, At ? At->Number : 0, On);
    return true;
  };
  if (!tryQuickly(Attempt))
    suspend(Of, Handle, On);
}

[[gnu::always_inline]] static inline void
tieToCoroutine(Scope &Open, const void *Frame, HookCall Hook) {
  Open.Frame.tieTo(Hook);
  Open.Serial = reinterpret_cast<uint64_t>(Frame);
}

TASKTRAIL_RARE static void wake(Coroutine &Of, const void *Frame,
                                HookCall Hook) {
  LaneGuard L(Hook);
  if (!L)
    return;
  if (Scope *Open =
          pushResumption(*L, Of.Task, ScopeOfCoroutine, noteResumption(*L, Of)))
    tieToCoroutine(*Open, Frame, Hook);
  else
    ++L->MissingScopes;
}

void __tasktrail_coro_wake(tasktrail_coroutine *Raw,
                           const void *Frame) noexcept {
  Coroutine &Of = Coroutine::of(Raw);
  HookCall Hook = HookCall::ofThisHook();
  auto Attempt = [&](Lane &L) {
    if (!L.Top->Frame.mayEnclose(Hook) ||
        !tryPushSlice(L, Of.Task, noteResumption(L, Of), ScopeOfCoroutine))
      return false;
    tieToCoroutine(*L.Top, Frame, Hook);
    return true;
  };
  if (!tryQuickly(Attempt))
    wake(Of, Frame, Hook);
}

TASKTRAIL_RARE void __tasktrail_coro_finish(tasktrail_coroutine *Raw) noexcept {
  if (LaneGuard L(LaneGuard::AnyFrame); L) {
    releaseRows(Coroutine::of(Raw));
    // Freeing a coroutine that has finished is no slice of its task.
    Coroutine::of(Raw).Task = L->Top->Task.with(Token::Sliceless);
  }
}

TASKTRAIL_RARE void __tasktrail_coro_destroy(tasktrail_token Task) noexcept {
  LaneGuard L;
  if (!L)
    return;
  // To destroy another job's coroutine does not make a thread a worker.
  uint64_t ThreadJob = std::exchange(L->ThreadJob, 0);
  Scope *Open =
      Token(Task).is(Token::Sliceless) || L->Top->Task.isSameTask(Task)
          ? pushInnerScope(*L, ScopeKind::Plain, ScopeOfCoroutine)
          : pushResumption(*L, Task, ScopeOfCoroutine);
  L->ThreadJob = ThreadJob;
  if (!Open) {
    ++L->MissingScopes;
    return;
  }
  logResumption(*L);
  Open->Task = Token(Task).withoutEntryFlags();
}

TASKTRAIL_RARE static void leave() {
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
        if (L.MissingScopes)
          return false;
        if (L.Top->Flags != ScopeOfCoroutine)
          return tryPopSlice(L, ScopeOfCoroutine);
        if (L.Top->below().Flags & ScopeOrphaned)
          return false;
        dropInnerScope(L);
        return true;
      }))
    leave();
}

TASKTRAIL_RARE void __tasktrail_coro_end_job() noexcept {
  if (LaneGuard L; L && L->Top->Task.is(Token::IsJob))
    closeJob(&*L, L->Top->Task.job());
}
