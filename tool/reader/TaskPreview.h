// Lets a subscriber that keeps few tasks save the reader from naming the jobs
// of the others, which is most of the work where each task is a job.

#ifndef TASKTRAIL_READER_TASKPREVIEW_H
#define TASKTRAIL_READER_TASKPREVIEW_H

#include "tasktrail/records.h"

namespace tasktrail {

/// A reader may deliver this before a Task, if that has one subscriber and
/// there is no selection.
struct TaskPreview {
  static constexpr std::string_view Kind = "task_preview";
  /// Complete, but for a null Job.
  const records::Task &Task;
  /// If the subscriber sets it, the Task is not delivered.
  mutable bool Declined = false;
};

} // namespace tasktrail

#endif
