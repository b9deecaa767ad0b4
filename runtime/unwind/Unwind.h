// Walks stacks, for the callers of a registration and for samples.

#ifndef TASKTRAIL_RUNTIME_UNWIND_UNWIND_H
#define TASKTRAIL_RUNTIME_UNWIND_UNWIND_H

#include "unwind/FrameLayouts.h"
#include <ucontext.h>

namespace tasktrail::rt {

struct StackFrame {
  /// Null outside any module.
  Module *Object;
  /// As in the module's file.
  uint64_t Address;
};

struct Registers {
  uintptr_t Code;
  uintptr_t Stack;
  uintptr_t Frame;
  uintptr_t Link;
};

/// Where a hook was called from. Good only while the hook runs.
struct Caller {
  Registers InHook;
  void *ReturnAddress;

  [[gnu::always_inline]] static Caller ofThisHook() {
    Registers Here = {};
#ifdef __x86_64__
    asm volatile("movq %%rbp, %2\nmovq %%rsp, %1\nleaq 0(%%rip), %0\nnop"
                 : "=a"(Here.Code), "=c"(Here.Stack), "=d"(Here.Frame));
#else
    asm volatile("mov %3, x30\nmov %2, x29\nmov %1, sp\nadr %0, ."
                 : "=r"(Here.Code), "=r"(Here.Stack), "=r"(Here.Frame),
                   "=r"(Here.Link));
#endif
    return {Here, __builtin_return_address(0)};
  }
};

/// Pages of the stack that a thread has found it can read.
struct ReadablePages {
  uintptr_t Numbers[16] = {};
};

/// A layout that a thread has used lately.
struct RecentLayout {
  const Mapping *Code;
  uintptr_t Address;
  FrameLayout Layout;
  /// The caller's registers are saved at offsets from a stack or frame pointer.
  bool IsUsual;
};

/// What one thread's walks use. It starts as zeroed memory.
struct WalkState {
  ReadablePages Readable;
  /// The result of the latest walk, innermost first.
  StackFrame Frames[format::MaxStackDepth];
  RecentLayout RecentLayouts[64];
};

// These fill in State.Frames, and return their number.

/// The hook's call site and its callers.
size_t unwindCaller(WalkState &State, const Caller &From, size_t Limit);
/// The stack of a thread that a signal has interrupted.
size_t unwindSample(WalkState &State, const ucontext_t &Context);

} // namespace tasktrail::rt

#endif
