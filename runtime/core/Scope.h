// One level of a thread's stack of open scopes.
//
// A scope is either a slice of a task, or an inner scope of the slice beneath
// it. The top scope's token is the current task, and a mark is a scope's depth.
// A scope's anchor tells whether a longjmp has abandoned it.

#ifndef TASKTRAIL_RUNTIME_CORE_SCOPE_H
#define TASKTRAIL_RUNTIME_CORE_SCOPE_H

#include "core/Anchor.h"
#include "core/Token.h"
#include "internal/log_rows.h"

namespace tasktrail::rt {

struct Lane;
struct Site;
struct Stack;

enum class ScopeKind : uint8_t {
  Plain,
  /// A spawned coroutine is being created, and its task has not run yet.
  Creation,
  Through,
  Add,
  Compile,
  Wait,
  /// A call that a `waits` rule names.
  Blocked,
  /// A compile or wait that had to end before its scope did.
  Cut,
};

enum ScopeFlags : uint16_t {
  ScopeSlice = 1 << 0,
  /// The slice's start is in the log, so its end must be too.
  ScopeLogged = 1 << 1,
  /// The slice began while recording was paused, or in a parent process.
  ScopeUncounted = 1 << 2,

  // An inner scope has these if the scope beneath it does.
  ScopeProfiled = 1 << 3,
  ScopeInCompile = 1 << 4,
  ScopeInWait = 1 << 5,
  ScopeInThrough = 1 << 6,
  ScopeInAdd = 1 << 7,

  // Who opened the scope, for those that find it again without a mark.
  ScopeOfCoroutine = 1 << 8,
  ScopeOfCallback = 1 << 9,
  ScopeOfHeader = 1 << 10,

  ScopeClosesJob = 1 << 11,
  /// Its object was destroyed out of order; it goes when it comes to the top.
  ScopeOrphaned = 1 << 12,
  /// Compile: the label was seen before. Add: another add was made inside.
  ScopeRepeated = 1 << 13,

  /// The thread's CPU time is being charged to this scope's slice.
  ScopeMetered = ScopeProfiled | ScopeInCompile | ScopeInWait,
  ScopeInherited = ScopeMetered | ScopeInThrough | ScopeInAdd,
};

/// What stays the same when a fiber takes its scopes to another thread.
struct PortableScope {
  Token Task;
  uint16_t Flags;
  /// Only an inner scope has a Kind and the fields that it needs.
  ScopeKind Kind;
  /// With ScopeOfHeader, how many exceptions were in flight as it opened.
  uint8_t Exceptions;
  /// The part of the lane's ScopeData buffer that belongs to the scope.
  uint32_t DataStart;
  uint32_t DataEnd;
  /// With ScopeOfHeader, tells the object that opened the scope from others.
  /// With ScopeOfCoroutine, the address of its frame, which is never followed.
  uint64_t Serial;
  Site *Origin;
  Stack *Callers;
  Anchor Frame;

  bool is(ScopeKind Wanted) const {
    return !(Flags & ScopeSlice) && Kind == Wanted;
  }
  /// Whether it is an inner scope that is charged as it ends.
  bool isTimed() const {
    return is(ScopeKind::Compile) || is(ScopeKind::Wait) ||
           is(ScopeKind::Blocked);
  }
};

/// What a slice has used of its thread.
struct Usage {
  uint64_t CpuNs;
  /// Voluntary and involuntary context switches, minor and major page faults.
  uint64_t Events[4];
};

struct Timing {
  uint64_t Start;
  /// Ticks of the slices that ran above this scope.
  uint64_t Nested;
  /// Slice or wait: ticks of its own finished compiles. Blocked: what its slice
  /// had at its start.
  uint64_t Compiled;
  /// Where the log shows the scope at this depth. Never null.
  format::ScopeRow *Row;
};

/// Its size is a power of two, since code that is built for size would divide.
struct alignas(256) Scope : Timing, PortableScope {
  union {
    /// Slice: its own use of the thread, while metered.
    Usage Used;
    /// Compile or wait: readings at its start.
    struct {
      uint64_t SliceCpu;
      uint64_t EngineBusy;
      /// Compile: its label's hash or 0, and the thread's voluntary switches.
      uint64_t Label, Switches;
      /// Charges it, as it ends on top of the stack.
      void (*Charge)(Lane &);
    } Before;
  };

  Scope &below() { return this[-1]; }

  /// Shows the slice, compile or wait in its row, once Start is set.
  void show() const { show(Task, Start); }
  /// The same, for a caller that has just stored these two.
  void show(tasktrail_token Raw, uint64_t StartTicks) const {
    Row->Token[0] = Raw.words[0];
    Row->Token[1] = Raw.words[1];
    __atomic_store_n(&Row->StartTicks, StartTicks, __ATOMIC_RELEASE);
  }
  /// Every scope must leave its row so. One that set the Site clears that too.
  void hide() const { Row->StartTicks = Row->NestedTicks = 0; }
  void addNested(uint64_t Ticks) { Row->NestedTicks = Nested += Ticks; }

  Scope &slice() {
    Scope *Found = this;
    while (!(Found->Flags & ScopeSlice))
      --Found;
    return *Found;
  }
};

} // namespace tasktrail::rt

#endif
