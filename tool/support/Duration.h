// Durations as users type them.

#ifndef TASKTRAIL_SUPPORT_DURATION_H
#define TASKTRAIL_SUPPORT_DURATION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>

namespace tasktrail {

/// Reads a number and a unit, as in "250ms" or "1.5s", into nanoseconds.
llvm::Expected<uint64_t> parseDuration(llvm::StringRef Text);

} // namespace tasktrail

#endif
