// Ends the scopes that control leaves other than by returning, and notices a
// switch of stacks that no rule names.

#ifndef TASKTRAIL_RUNTIME_TASKS_JUMPS_H
#define TASKTRAIL_RUNTIME_TASKS_JUMPS_H

#include "core/Lane.h"

namespace tasktrail::rt {

/// Ends the scope at this depth and those above it, as failed.
void failTo(Lane &L, tasktrail_mark Depth, format::ScopeExit How);
void logFailure(Lane &L, Token Task);

/// A longjmp is about to go to the frame with this stack pointer.
void jumpTo(Lane &L, uintptr_t Stack);
/// A longjmp has come back to a setjmp that was called at this depth.
void landAt(Lane &L, tasktrail_mark Depth, uintptr_t Stack);

/// Ends the scopes above this one that are tied to frames of their own. Control
/// is back in its frame, so they were jumped out of.
void endAbandonedAbove(Lane &L, tasktrail_mark Mark);
/// The scope with this mark is about to end, and is not the top one. Accounts
/// for the scopes above it, or for its being gone.
void explainMismatch(Lane &L, tasktrail_mark Mark);

} // namespace tasktrail::rt

#endif
