// One level of a thread's stack of open scopes.
//
// A frame is either a slice of a task, or a scope within the slice beneath it.
// The top frame's token is the current task, and a mark is a frame's depth.
// Frames never point into the program's stack, which longjmp may abandon.

#ifndef TASKTRAIL_RUNTIME_FRAME_H
#define TASKTRAIL_RUNTIME_FRAME_H

#include "Token.h"
#include "Usage.h"

namespace tasktrail::rt {

struct Site;
struct Stack;

enum class ScopeKind : uint8_t {
  Plain,
  Through,
  Add,
  Compile,
  Wait,
  /// A compile or wait that had to end before its scope did.
  Cut,
};

enum FrameFlags : uint16_t {
  FrameSlice = 1 << 0,
  /// The slice's start is in the log, so its end must be too.
  FrameLogged = 1 << 1,
  /// The slice began while recording was paused, or in a parent process.
  FrameUncounted = 1 << 2,

  // A scope has these if the frame beneath it does.
  FrameProfiled = 1 << 3,
  FrameInCompile = 1 << 4,
  FrameInWait = 1 << 5,
  FrameInThrough = 1 << 6,
  FrameInAdd = 1 << 7,

  // Who opened the frame, for those that find it again without a mark.
  FrameOfCoroutine = 1 << 8,
  FrameOfCallback = 1 << 9,
  FrameOfHeader = 1 << 10,

  FrameClosesJob = 1 << 11,
  /// Its object was destroyed out of order; it goes when it comes to the top.
  FrameOrphaned = 1 << 12,
  /// Compile: the label was seen before. Add: another add was made inside.
  FrameRepeated = 1 << 13,

  /// The thread's CPU time is being charged to this frame's slice.
  FrameMetered = FrameProfiled | FrameInCompile | FrameInWait,
  FrameInherited = FrameMetered | FrameInThrough | FrameInAdd,
};

/// What stays the same when a fiber takes its frames to another thread.
struct Scope {
  Token Task;
  uint16_t Flags;
  /// Only a frame that is not a slice has a Kind and the fields that it needs.
  ScopeKind Kind;
  /// The part of the lane's Held buffer that belongs to the scope.
  uint32_t HeldStart;
  uint32_t HeldEnd;
  /// With FrameOfHeader, tells the object that opened the frame from others.
  uint64_t Serial;
  Site *Origin;
  Stack *Callers;

  bool is(ScopeKind Wanted) const {
    return !(Flags & FrameSlice) && Kind == Wanted;
  }
};

struct Timing {
  uint64_t Start;
  /// Ticks of the slices that ran above this frame.
  uint64_t Nested;
  /// Slice or wait: ticks of its own finished compiles.
  uint64_t Compiled;
};

struct alignas(64) Frame : Timing, Scope {
  union {
    /// Slice: its own use of the thread, while metered.
    Usage Used;
    /// Compile or wait: readings at its start.
    struct {
      uint64_t SliceCpu;
      uint64_t EngineBusy;
    } Before;
  };

  Frame &below() { return this[-1]; }

  Frame &slice() {
    Frame *Found = this;
    while (!(Found->Flags & FrameSlice))
      --Found;
    return *Found;
  }
};
static_assert(sizeof(Frame) == 128, "a depth is a shift away from an address");

} // namespace tasktrail::rt

#endif
