// Replays a process's adds and removes, to find what became of each.

#ifndef TASKTRAIL_READER_NATIVE_REGISTRIES_H
#define TASKTRAIL_READER_NATIVE_REGISTRIES_H

#include "reader/native/Catalog.h"

namespace tasktrail::native {

/// Delivers each Registration and Duplicate, and adds to the counts.
void deliverRegistrations(ChunkFile &File, Catalog &Names, Sink &Into,
                          records::Census &Counts);

} // namespace tasktrail::native

#endif
