// Tasks that are known by an address: task objects, and C callbacks' data.
//
// Nothing says when such a task is over, so an entry stays after it has run,
// until its address is used again or its place is needed. One that has not run
// is never evicted; if the table has no room, the new task is the one lost.

#ifndef TASKTRAIL_RUNTIME_TASKS_OBJECTS_H
#define TASKTRAIL_RUNTIME_TASKS_OBJECTS_H

#include "core/Token.h"
#include <atomic>

namespace tasktrail::rt {

struct ObjectKey {
  uintptr_t Address;
  /// 0 for an object; for a callback, its thunk's index plus one.
  uint32_t Space;
};

inline ObjectKey keyOf(const void *Object) {
  return {reinterpret_cast<uintptr_t>(Object), 0};
}

/// In the order in which entries are given up for new ones.
enum class RunCount : uint8_t { Absent, Once, Often, Never };

struct ObjectTask {
  Token Task;
  RunCount Runs = RunCount::Absent;
};

ObjectTask findObject(ObjectKey Key);
/// The same, but then notes that the task, if there is one, has run.
ObjectTask runObject(ObjectKey Key);

/// Runs the task and forgets it, unless it is Requeued.
Token consumeObject(ObjectKey Key);

/// Gives the key a task that has yet to run. False if the table has no room.
bool storeObject(ObjectKey Key, Token Task);

/// Says what an entry becomes, or gives RunCount::Absent to leave it alone.
using ObjectChange = ObjectTask (*)(ObjectTask Old, Token Task);
/// Applies the change as one step. False if nothing was stored.
bool changeObject(ObjectKey Key, ObjectChange Change, Token Task);

void forgetObject(ObjectKey Key);

} // namespace tasktrail::rt

#endif
