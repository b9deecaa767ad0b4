// Subtraction that stops at zero. Two processors' clocks, or a damaged log, may
// put an end before its start.

#ifndef TASKTRAIL_SUPPORT_EXCESS_H
#define TASKTRAIL_SUPPORT_EXCESS_H

#include <algorithm>
#include <cstdint>

namespace tasktrail {

constexpr uint64_t excess(uint64_t Of, uint64_t Over) {
  return Of - std::min(Of, Over);
}

} // namespace tasktrail

#endif
