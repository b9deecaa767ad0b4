// Reads the kernel's text files, such as /proc/self/maps, without stdio.

#ifndef TASKTRAIL_RUNTIME_BASE_LINES_H
#define TASKTRAIL_RUNTIME_BASE_LINES_H

#include "base/Lock.h"

namespace tasktrail::rt {

/// The first line of the file that Matches, without its end, or null. It lasts
/// until the next call, and is cut a little after the length of a path.
const char *findLine(const char *Path,
                     bool (*Matches)(const char *Line, uintptr_t Argument),
                     uintptr_t Argument = 0) TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif
