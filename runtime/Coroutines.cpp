// The hooks that keep a coroutine's task current across suspensions.
//
// Once a suspended coroutine's handle is published, another thread may resume
// it and free its frame. So the hook that leaves takes no mark, which would be
// read from that frame, and instead finds the nearest frame of a coroutine.

#include "Compiles.h"
#include "Jobs.h"
#include "Slices.h"

using namespace tasktrail::rt;

void __tasktrail_coro_begin() noexcept {
  if (Hook L; L && !pushScope(*L, ScopeKind::Plain, FrameOfCoroutine))
    ++L->MissingFrames;
}

[[gnu::noinline]] static void resume(Token Task) {
  if (Hook L; L && !pushResumption(*L, Task, FrameOfCoroutine))
    ++L->MissingFrames;
}

void __tasktrail_coro_resume(tasktrail_token Task) noexcept {
  if (!tryQuickly([&](Lane &L) {
        return tryPushSlice(L, Task, SliceStart::Resumption, FrameOfCoroutine);
      }))
    resume(Task);
}

void __tasktrail_coro_destroy(tasktrail_token Task) noexcept {
  Hook L;
  if (!L)
    return;
  Frame *Open = L->Top->Task.isSameTask(Task)
                    ? pushScope(*L, ScopeKind::Plain, FrameOfCoroutine)
                    : pushResumption(*L, Task, FrameOfCoroutine);
  if (Open)
    Open->Task = Task;
  else
    ++L->MissingFrames;
}

[[gnu::noinline]] static void leave() {
  Hook L;
  if (!L)
    return;
  if (TASKTRAIL_UNLIKELY(L->MissingFrames)) {
    --L->MissingFrames;
    return;
  }
  tasktrail_mark Depth = findFrame(*L, FrameOfCoroutine);
  if (!Depth)
    return;
  if (TASKTRAIL_UNLIKELY(Depth != L->depth())) {
    countCutCompiles(*L, Depth);
    // A tasktrail::Job goes on with the coroutine; its destructor closes it.
    for (Frame *Open = L->Top; L->markOf(Open) != Depth; --Open)
      if (Open->Flags & FrameOfHeader)
        Open->Flags &= ~FrameClosesJob;
  }
  popTo(*L, Depth);
}

void __tasktrail_coro_leave() noexcept {
  if (!tryQuickly([](Lane &L) {
        return !L.MissingFrames && tryPopSlice(L, FrameOfCoroutine);
      }))
    leave();
}

void __tasktrail_coro_end_job() noexcept {
  if (Hook L; L && L->Top->Task.is(Token::IsJob))
    closeJob(L->Top->Task.job());
}
