// A subscription between the selection's and the whole log's.

#ifndef TASKTRAIL_READER_UNFILTERED_H
#define TASKTRAIL_READER_UNFILTERED_H

#include <string>
#include <string_view>

namespace tasktrail {

/// The kind to subscribe to for every record that the reader decodes. It may
/// still pass by parts of the log. If Job records are wanted too, those parts
/// hold nothing of a selected job.
inline std::string unfiltered(std::string_view Kind) {
  return '+' + std::string(Kind);
}

} // namespace tasktrail

#endif
