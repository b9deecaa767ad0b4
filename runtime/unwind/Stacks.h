// Stacks as the log has them: numbered once each, with their modules defined.

#ifndef TASKTRAIL_RUNTIME_UNWIND_STACKS_H
#define TASKTRAIL_RUNTIME_UNWIND_STACKS_H

#include "unwind/Unwind.h"

namespace tasktrail::rt {

/// The frames follow.
struct Stack : CatalogEntry {
  size_t Depth = 0;

  StackFrame *frames() { return reinterpret_cast<StackFrame *>(this + 1); }
};

/// The hook's call site and its callers. Null if none are wanted.
Stack *captureStack(WalkState &State, const Caller &From);

// These return whether the definitions are in the log.

bool logStack(Stack &Entry);
/// Defines the modules that the frames are in.
bool logModules(const StackFrame *Frames, size_t Count);

/// The frames as a field of a record. Their modules must be defined.
record::List framesField(const StackFrame *Frames, size_t Count);

} // namespace tasktrail::rt

#endif
