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

/// libgcc's stands in for libunwind, but not in a signal handler.
enum class Unwinder : uint8_t { None, Libgcc, Libunwind };

/// This calls dlopen and so malloc, which a hook must not.
void loadUnwinder();
Unwinder loadedUnwinder();
inline bool hasLibunwind() { return loadedUnwinder() == Unwinder::Libunwind; }

/// The layout at an instruction. Safe in a signal handler.
FrameLayout findFrameLayout(const Mapping &Code, uintptr_t Address);

} // namespace tasktrail::rt

#endif
