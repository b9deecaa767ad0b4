// One log's share of the passes that Joins.h describes.

#ifndef TASKTRAIL_READER_NATIVE_JOINPASSES_H
#define TASKTRAIL_READER_NATIVE_JOINPASSES_H

#include "reader/native/Catalog.h"

namespace tasktrail::native {

/// Whether a log with this header may have work of a job that it did not begin.
bool mayHaveParts(const format::FileHeader &Header);

/// Offers Into.Joined the jobs that its present phase is looking for.
void offerJobs(ChunkFile &File, Catalog &Names, Sink &Into);

} // namespace tasktrail::native

#endif
