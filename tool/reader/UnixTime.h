// Nanoseconds since 1970, in which the times of several processes compare.

#ifndef TASKTRAIL_READER_UNIXTIME_H
#define TASKTRAIL_READER_UNIXTIME_H

#include "tasktrail/records.h"
#include <chrono>

namespace tasktrail {

inline uint64_t unixTimeOf(const records::Record &Of) {
  return Of.Proc->StartUnixNs + Of.TimeNs;
}

inline uint64_t unixNow() {
  using namespace std::chrono;
  return nanoseconds(system_clock::now().time_since_epoch()).count();
}

} // namespace tasktrail

#endif
