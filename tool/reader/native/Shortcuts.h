// Finds the chunks that a selection has no need of, by their summaries.

#ifndef TASKTRAIL_READER_NATIVE_SHORTCUTS_H
#define TASKTRAIL_READER_NATIVE_SHORTCUTS_H

#include "reader/native/Catalog.h"

namespace tasktrail::native {

/// Makes all later passes leave them out. The sink must have a query.
void passByUnselectedChunks(ChunkFile &File, Catalog &Names, const Sink &Into);

/// Leaves out the lane chunks that concern none of these jobs.
void passByOtherJobs(ChunkFile &File, llvm::ArrayRef<uint64_t> SortedJobs);

} // namespace tasktrail::native

#endif
