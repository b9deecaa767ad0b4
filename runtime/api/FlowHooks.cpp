// The hooks for control that does not simply call and return: exceptions,
// longjmp, and work that a library does for a task that has just suspended.

#include "core/LaneGuard.h"
#include "tasks/Jumps.h"
#include "tasks/Slices.h"
#include <utility>

using namespace tasktrail::rt;
using tasktrail::format::ScopeExit;

void __tasktrail_fail(tasktrail_mark Mark) noexcept {
  if (LaneGuard L(LaneGuard::AnyFrame); L && Mark)
    failTo(*L, Mark, ScopeExit::Exception);
}

tasktrail_mark __tasktrail_depth() noexcept {
  // A thread with no lane has no scopes, and a setjmp is no reason to take one.
  if (!ThisThread.Current)
    return 0;
  LaneGuard L;
  return L ? L->depth() : ThisThread.Current->depth();
}

void __tasktrail_landed(tasktrail_mark Depth) noexcept {
  if (!ThisThread.Current)
    return;
  if (LaneGuard L(LaneGuard::AnyFrame); L)
    landAt(*L, Depth, TASKTRAIL_CALLER_STACK);
}

void __tasktrail_jump([[maybe_unused]] const void *Buffer) noexcept {
#ifdef __x86_64__
  if (!ThisThread.Current)
    return;
  // glibc stores the stack pointer seventh, mangled with the pointer guard.
  uintptr_t Stack = static_cast<const uintptr_t *>(Buffer)[6];
  asm("rorq $17, %0\nxorq %%fs:0x30, %0" : "+r"(Stack));
  if (LaneGuard L(LaneGuard::AnyFrame); L)
    jumpTo(*L, Stack);
#endif
}

void __tasktrail_hand_over() noexcept {
  if (LaneGuard L(LaneGuard::AnyFrame); L)
    L->HandedOver = L->Top->Task;
}

tasktrail_mark __tasktrail_take_over() noexcept {
  LaneGuard L;
  if (!L || !L->HandedOver.stage())
    return 0;
  return L->markOf(pushResumption(*L, std::exchange(L->HandedOver, {}), 0));
}

void __tasktrail_coro_run() noexcept {
  if (LaneGuard L; L && L->Top->is(ScopeKind::Creation))
    startCreatedTask(*L);
}

void __tasktrail_coro_fail() noexcept {
  if (LaneGuard L; L && L->Top->Task.is(Token::IsJob))
    logFailure(*L, L->Top->Task);
}
