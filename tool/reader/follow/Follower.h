// Reads a log, or a folder of them, while it is being written. Following.h says
// how its records differ from those of Log::read.

#ifndef TASKTRAIL_READER_FOLLOW_FOLLOWER_H
#define TASKTRAIL_READER_FOLLOW_FOLLOWER_H

#include "reader/Sink.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>

namespace tasktrail {

/// Waits for about that long, which is 0 while the follower is busy. Returns
/// false to stop following.
using FollowerWait = llvm::function_ref<bool(std::chrono::milliseconds)>;

/// Returns when Wait says so or, unless Forever, when every process has ended.
llvm::Error followLog(llvm::StringRef Path, Sink &Into, FollowerWait Wait,
                      bool Forever = false);

} // namespace tasktrail

#endif
