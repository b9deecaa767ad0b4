// Shares signals with the program.
//
// The runtime handles only a signal that the program has left at its default.
// If that signal then arrives from elsewhere, it is passed on, so that it does
// what it would have done with no handler.

#ifndef TASKTRAIL_RUNTIME_BASE_SIGNALS_H
#define TASKTRAIL_RUNTIME_BASE_SIGNALS_H

#include <signal.h>

namespace tasktrail::rt {

using SignalHandler = void (*)(int Number, siginfo_t *Info, void *Context);

bool isHandledBy(int Number, SignalHandler Handler);

/// Installs the handler if the signal has none and is not ignored. It runs on
/// the thread's signal stack. Returns whether it is the signal's handler now.
bool claimSignal(int Number, SignalHandler Handler);

/// On the calling thread.
bool isBlocked(int Number);

/// Unblocks a claimed signal on this thread, against the program's wish.
/// Refuses once passOnSignal has shown that the program uses the signal.
bool borrowSignal(int Number);

/// In a handler, for a signal that is not the runtime's. A borrowed one is
/// blocked again and left pending for the program, and then the result is true.
/// Any other takes its default action as the handler returns.
bool passOnSignal(siginfo_t &Info, void *Context);

/// Takes a pending signal that the thread blocks, without waiting.
bool takePendingSignal(int Number, siginfo_t *Info);
/// Makes a signal pending again, with its sender and value.
void resendSignal(siginfo_t &Info);

} // namespace tasktrail::rt

#endif
