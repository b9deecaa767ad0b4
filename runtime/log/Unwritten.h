// Counts what a buffered log holds past the point where its write failed.

#ifndef TASKTRAIL_RUNTIME_LOG_UNWRITTEN_H
#define TASKTRAIL_RUNTIME_LOG_UNWRITTEN_H

#include <stdint.h>

namespace tasktrail::rt {

struct Unwritten {
  uint64_t Records = 0;
  uint64_t StageRows = 0;

  /// Adds what lies after the first Written bytes of a run of whole chunks.
  void addChunks(const char *First, uint64_t Size, uint64_t Written);
};

} // namespace tasktrail::rt

#endif
