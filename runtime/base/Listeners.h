// Lets a module hear of a fork or an exit from code that does not know it.
//
// The linker gathers the registrations into one table, so they need no static
// constructor. Listeners of one occasion run in no particular order.

#ifndef TASKTRAIL_RUNTIME_BASE_LISTENERS_H
#define TASKTRAIL_RUNTIME_BASE_LISTENERS_H

#include <stdint.h>

/// At namespace scope: has Function called on each such Occasion.
#define TASKTRAIL_LISTEN(When, Function)                                       \
  [[gnu::used, gnu::retain,                                                    \
    gnu::section("tasktrail_listeners")]] static constexpr Listener            \
      Function##Listener = {Occasion::When, Function}

namespace tasktrail::rt {

enum class Occasion : uint8_t {
  // Listeners of these run under the Lock.

  /// The first hook of a forked child, before it records anything.
  Forked,
  /// The log is no longer this process's, after a fork, an attach or a detach.
  /// Nothing may point into it.
  LogDropped,
  /// The process exits or is detached, and its open log is about to be ended.
  Exiting,
  /// An attach or a detach has changed the options. No thread is in a hook.
  Reconfigured,
  /// The same, and hooks will not be called, so what is open will not be
  /// closed.
  TurnedOff,
  /// A log has its header, and no chunk yet.
  LogBegun,
  /// A loss counter has grown.
  LossCounted,
  /// The ring has come round to a chunk that OverdueLane still has open.
  ChunkOverdue,

  // These concern the calling thread, which is Busy and has a lane.

  /// The thread ends, and is about to give up its lane.
  ThreadEnding,
  /// The lane has changed hands, or another thread has summoned it.
  LaneSummoned,
  /// The lane's StrayHook was not called from inside its top scope.
  StackMoved,
  /// Its records have moved to a new chunk, or it has begun to use the lane.
  LaneRefilled,
};

struct Listener {
  Occasion When;
  void (*Call)();
};

void notifyListeners(Occasion When);

} // namespace tasktrail::rt

#endif
