// Finds the jobs that are not done, and the async stack of each.

#ifndef TASKTRAIL_READER_NATIVE_UNFINISHEDJOBS_H
#define TASKTRAIL_READER_NATIVE_UNFINISHEDJOBS_H

#include "reader/native/OpenWork.h"

namespace tasktrail::native {

/// A compile in progress outside any job is delivered too, with no Job. The
/// survey must have found the unstarted tasks.
void deliverUnfinishedJobs(ChunkFile &File, Catalog &Names, Survey &Known,
                           const OpenWork &Open, Sink &Into);

} // namespace tasktrail::native

#endif
