// A table whose rows are in a store, so that it may have any number of them.
//
// To search or sort, the page reads through the shards. That takes seconds
// where there are millions of rows, so the rows that lead in each column of
// figures are also stored by themselves, for the whole table and for each job.

#ifndef TASKTRAIL_REPORT_SECTIONS_STOREDTABLE_H
#define TASKTRAIL_REPORT_SECTIONS_STOREDTABLE_H

#include "report/data/Store.h"
#include "report/sections/Block.h"

namespace tasktrail::report {

/// Writes the store. The block may be shown in several places; if the store's
/// fields start with "process job", also on a job's page.
Block writeTable(Store &Rows, const std::vector<Heading> &Headings);

} // namespace tasktrail::report

#endif
