// The program's own counters, from tasktrail::count.

#ifndef TASKTRAIL_RUNTIME_COUNTERS_H
#define TASKTRAIL_RUNTIME_COUNTERS_H

#include "Text.h"

namespace tasktrail::rt {

struct CounterName {
  Text Name;
};

/// A lane's recent Count records. Counting again adds to one in place, so a
/// count in a loop does not grow the log.
struct CountCache {
  struct Entry {
    const CounterName *Name = nullptr;
    uint64_t Task = 0;
    uint64_t Job = 0;
    /// Of the stream, when the record was written.
    uint32_t Epoch = 0;
    uint8_t *Amount = nullptr;
  };
  static constexpr size_t Ways = 4;
  Entry Sets[8][Ways];
};

} // namespace tasktrail::rt

#endif
