// The summary of a log.

#ifndef TASKTRAIL_ANALYSIS_SUMMARY_H
#define TASKTRAIL_ANALYSIS_SUMMARY_H

#include "tasktrail/parser.h"
#include <memory>

namespace tasktrail {

/// One row for scripts. For people: the unfinished jobs, the figures, the
/// problems and the tasks that were cut short, as a table each. Selected is the
/// selection's flags, if any.
std::unique_ptr<Parser> summarize(bool ForPeople, std::string Selected);

} // namespace tasktrail

#endif
