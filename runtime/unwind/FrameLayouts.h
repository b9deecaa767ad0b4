// How to get from a frame to its caller's, as libunwind decodes it.

#ifndef TASKTRAIL_RUNTIME_UNWIND_FRAMELAYOUTS_H
#define TASKTRAIL_RUNTIME_UNWIND_FRAMELAYOUTS_H

#include "unwind/Modules.h"
#include <stdint.h>

namespace tasktrail::rt {

/// What a layout can start from. CallerStack is the caller's stack pointer.
enum class Base : uint8_t { Stack, Frame, Link, CallerStack, Unknown };

/// A base plus an offset, or the word that is stored there.
struct Location {
  Base From = Base::Unknown;
  bool Indirect = false;
  int32_t Offset = 0;
};

/// Where the caller's registers are.
struct FrameLayout {
  Location Stack;
  Location Frame;
  Location Return;
  /// Whether the code has unwind information. The outermost frame has some,
  /// which says that its return address is Unknown.
  bool Described = false;
};

/// Loads libunwind, if the options need stacks and that has not been tried.
/// This calls dlopen, so the caller must not hold the Lock.
void loadUnwinder();
bool hasUnwinder();

/// The layout at an instruction. Safe in a signal handler.
FrameLayout findFrameLayout(const Mapping &Code, uintptr_t Address);

} // namespace tasktrail::rt

#endif
