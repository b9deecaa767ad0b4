// A stretch of the log's file, and where it is in memory.

#ifndef TASKTRAIL_RUNTIME_LOG_SEGMENT_H
#define TASKTRAIL_RUNTIME_LOG_SEGMENT_H

#include <stdint.h>

namespace tasktrail::rt {

struct Segment {
  char *Memory;
  uint64_t Offset;
  uint64_t Size;

  uint64_t end() const { return Offset + Size; }
};

} // namespace tasktrail::rt

#endif
