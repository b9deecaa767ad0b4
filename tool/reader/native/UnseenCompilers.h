// Finds the compilers that a process had, and that no site of it times.

#ifndef TASKTRAIL_READER_NATIVE_UNSEENCOMPILERS_H
#define TASKTRAIL_READER_NATIVE_UNSEENCOMPILERS_H

#include "reader/native/Catalog.h"

namespace tasktrail::native {

/// Delivers a Caveat if there are any.
void deliverUnseenCompilers(const Catalog &Names, Sink &Into);

} // namespace tasktrail::native

#endif
