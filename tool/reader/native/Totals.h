// Sums the lanes' shares of each stage's totals.

#ifndef TASKTRAIL_READER_NATIVE_TOTALS_H
#define TASKTRAIL_READER_NATIVE_TOTALS_H

#include "reader/native/Catalog.h"

namespace tasktrail::native {

/// Delivers each StageTotals, and counts the records that were dropped. Of
/// the tasks in the totals, at least LoggedTasks are in the log.
void deliverTotals(ChunkFile &File, Catalog &Names, Sink &Into,
                   uint64_t LoggedTasks);

} // namespace tasktrail::native

#endif
