// A lane's rows of one kind that come and go: those of jobs and coroutines.
//
// Only the lane's thread takes a row, but any thread may give one back, by
// clearing the field that says it is in use. So there is no free list.

#ifndef TASKTRAIL_RUNTIME_CORE_ROWPOOL_H
#define TASKTRAIL_RUNTIME_CORE_ROWPOOL_H

#include "base/Memory.h"
#include <algorithm>

namespace tasktrail::rt {

template <class Row, uint64_t Row::*InUse> class RowPool {
public:
  /// The row that was taken last, if it is free again, as it usually is.
  Row *latestIfFree() const {
    Row *Last = Taken;
    return TASKTRAIL_LIKELY(Last && isFree(Last)) ? Last : nullptr;
  }

  /// A row that is not in use. AddRow makes one more, or gives null. A short
  /// search keeps the table nearly full without making this slow.
  template <class Function> Row *findFree(Function AddRow) {
    constexpr size_t LongestSearch = 32;
    for (size_t Tries = std::min(count(), LongestSearch); Tries; --Tries) {
      if (isFree(at(Latest)))
        return Taken = at(Latest);
      if (++Latest == count())
        Latest = 0;
    }
    Row *Added = AddRow();
    if (!Added || !Pointers.extend(sizeof(void *)))
      return nullptr;
    // A longer table's next search goes on from here, and not from its end.
    if (count() <= LongestSearch)
      Latest = count() - 1;
    return Taken = at(count() - 1) = Added;
  }

  bool allFree() const {
    for (size_t Index = 0; Index != count(); ++Index)
      if (!isFree(at(Index)))
        return false;
    return true;
  }

  void forget() {
    Pointers.Size = Latest = 0;
    Taken = nullptr;
  }

private:
  static bool isFree(const Row *Of) {
    return !__atomic_load_n(&(Of->*InUse), __ATOMIC_ACQUIRE);
  }
  Row *&at(size_t Index) const {
    return reinterpret_cast<Row **>(Pointers.Data)[Index];
  }
  size_t count() const { return Pointers.Size / sizeof(void *); }

  Buffer Pointers;
  /// The row that was taken last, and where the next search starts.
  Row *Taken = nullptr;
  size_t Latest = 0;
};

} // namespace tasktrail::rt

#endif
