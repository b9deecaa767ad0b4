// The tasks that have a spawn in the log and no slice, at two bits a task.

#ifndef TASKTRAIL_READER_NATIVE_UNSTARTEDTASKS_H
#define TASKTRAIL_READER_NATIVE_UNSTARTEDTASKS_H

#include "reader/native/Paged.h"

namespace tasktrail::native {

/// A task's spawn and its slices may be noted in any order.
class UnstartedTasks {
public:
  void noteSpawn(uint64_t Task) {
    Bits &Of = Table[Task / 64];
    Count += bool(~(Of.Spawned | Of.Started) & bitOf(Task));
    Of.Spawned |= bitOf(Task);
  }
  void noteSlice(uint64_t Task) {
    Bits &Of = Table[Task / 64];
    Count -= bool(Of.Spawned & ~Of.Started & bitOf(Task));
    Of.Started |= bitOf(Task);
  }

  bool any() const { return Count; }
  bool contains(uint64_t Task) {
    const Bits *Of = Table.find(Task / 64);
    return Of && Of->Spawned & ~Of->Started & bitOf(Task);
  }

private:
  struct Bits {
    uint64_t Spawned = 0, Started = 0;
  };
  static uint64_t bitOf(uint64_t Task) { return uint64_t(1) << Task % 64; }

  PagedTable<Bits, 256> Table{4 << 20};
  uint64_t Count = 0;
};

} // namespace tasktrail::native

#endif
