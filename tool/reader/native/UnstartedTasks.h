// The tasks that have a spawn in the log and no slice.
//
// Each task has two bits. Most start soon after their spawn, so an older page
// is dropped if its spawns and slices all match, and memory does not grow with
// the log. A task that is resumed after that has a slice and no spawn, which
// counts for nothing.

#ifndef TASKTRAIL_READER_NATIVE_UNSTARTEDTASKS_H
#define TASKTRAIL_READER_NATIVE_UNSTARTEDTASKS_H

#include "reader/native/Paged.h"
#include <deque>

namespace tasktrail::native {

/// A task's spawn and its slices may be noted in any order.
class UnstartedTasks {
public:
  void noteSpawn(uint64_t Task) {
    Bits &Of = bitsOf(Task);
    Count += bool(~(Of.Spawned | Of.Started) & bitOf(Task));
    Of.Spawned |= bitOf(Task);
  }
  void noteSlice(uint64_t Task) {
    Bits &Of = bitsOf(Task);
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

  static constexpr unsigned PerPage = 256, RecentPages = 16;

  Bits &bitsOf(uint64_t Task) {
    if (LLVM_UNLIKELY(!Table.isCurrent(Task / 64 / PerPage)))
      notePage(Task / 64 / PerPage);
    return Table[Task / 64];
  }
  LLVM_ATTRIBUTE_NOINLINE void notePage(uint64_t Page) {
    if (Table.hasPage(Page))
      return;
    // Two for each new one, so that the pages of a backlog go once it has run.
    for (int Left = 2; Left && ByAge.size() >= RecentPages; --Left) {
      uint64_t Oldest = ByAge.front();
      ByAge.pop_front();
      const Bits *First = Table.find(Oldest * PerPage);
      if (std::all_of(First, First + PerPage,
                      [](Bits Each) { return Each.Spawned == Each.Started; }))
        Table.dropPage(Oldest);
      else
        ByAge.push_back(Oldest);
    }
    ByAge.push_back(Page);
  }

  PagedTable<Bits, PerPage> Table{4 << 20};
  /// The table's pages, in the order in which they were made or last examined.
  std::deque<uint64_t> ByAge;
  uint64_t Count = 0;
};

} // namespace tasktrail::native

#endif
