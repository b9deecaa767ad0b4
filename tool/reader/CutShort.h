// Work that was still going on when a log of unknown end stopped.
//
// A process that hangs writes nothing more. So the times of such work are lower
// bounds, and it may have lasted for any time up to now.

#ifndef TASKTRAIL_READER_CUTSHORT_H
#define TASKTRAIL_READER_CUTSHORT_H

#include "reader/UnixTime.h"
#include "support/Excess.h"
#include <algorithm>
#include <type_traits>

namespace tasktrail {

/// Takes any kind of Record. A task that never ran has no time to cut short.
template <class T> bool isCutShort(const T &Of) {
  using namespace records;
  if constexpr (std::is_same_v<T, Job>)
    if (Of.PartCutShort)
      return true;
  if constexpr (std::is_same_v<T, Job> || std::is_same_v<T, Task> ||
                std::is_same_v<T, UnfinishedJob>)
    return Of.State < WorkState::Pending && !Of.Proc->isEndKnown();
  else if constexpr (std::is_same_v<T, Slice> || std::is_same_v<T, Compile> ||
                     std::is_same_v<T, Wait>)
    return Of.Running && !Of.Proc->isEndKnown();
  else
    return false;
}

/// The latest that the log of a process may end, in its own time, if its
/// records reach LastNs.
inline uint64_t latestEndOf(const records::Process &Proc, uint64_t LastNs) {
  uint64_t Now = unixNow();
  return std::max(LastNs, excess(Now, Proc.StartUnixNs));
}

} // namespace tasktrail

#endif
