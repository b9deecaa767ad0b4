// Stage totals and the census of a selection.

#ifndef TASKTRAIL_READER_SELECTEDTOTALS_H
#define TASKTRAIL_READER_SELECTEDTOTALS_H

#include "reader/Sink.h"

namespace tasktrail {

/// A log's own totals cover the whole of it. This withholds them from the
/// sink's subscribers, who get sums of the selected records instead.
void sumSelectedRecords(Sink &Into);

} // namespace tasktrail

#endif
