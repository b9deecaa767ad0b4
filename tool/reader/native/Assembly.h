// Adds slices up into tasks, and tasks into jobs.

#ifndef TASKTRAIL_READER_NATIVE_ASSEMBLY_H
#define TASKTRAIL_READER_NATIVE_ASSEMBLY_H

#include "reader/native/OpenWork.h"

namespace tasktrail::native {

/// Whether the sink wants a Task, Slice or Job.
bool wantsAssembly(const Sink &Into);
/// Delivers those. The survey must have found the last uses.
void assemble(ChunkFile &File, Catalog &Names, const Survey &Known,
              const OpenWork &Open, Sink &Into);

} // namespace tasktrail::native

#endif
