// Walks stacks, for the callers of a registration and for samples.

#ifndef TASKTRAIL_RUNTIME_UNWIND_H
#define TASKTRAIL_RUNTIME_UNWIND_H

#include "Catalog.h"
#include "FrameRules.h"
#include <ucontext.h>

namespace tasktrail::rt {

struct Module;

struct StackFrame {
  /// Null outside any module.
  Module *Object;
  /// As in the module's file.
  uint64_t Address;
};

/// The frames follow.
struct Stack : CatalogEntry {
  size_t Depth = 0;

  StackFrame *frames() { return reinterpret_cast<StackFrame *>(this + 1); }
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

/// Pages of the stack that a lane has found it can read.
struct ReadablePages {
  uintptr_t Numbers[16] = {};
};

/// A rule that a lane has used lately.
struct RecentRule {
  const Mapping *Code;
  uintptr_t Address;
  FrameRule Rule;
  /// The caller's registers are saved at offsets from a stack or frame pointer.
  bool IsUsual;
};

/// The hook's call site and its callers. Null if none are wanted.
Stack *captureStack(Lane &L, const Caller &From);

/// Puts an interrupted thread's frames in L.Unwound, and returns their number.
size_t unwindSample(Lane &L, const ucontext_t &Context);

} // namespace tasktrail::rt

#endif
