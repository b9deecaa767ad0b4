// Keeps the items with the highest scores, in bounded memory.

#ifndef TASKTRAIL_REPORT_SECTIONS_HIGHEST_H
#define TASKTRAIL_REPORT_SECTIONS_HIGHEST_H

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tasktrail::report {

/// Of equal scores, the earlier item wins.
template <class Item> class Highest {
public:
  explicit Highest(size_t Limit) : Limit(Limit) {}

  /// Whether an item of this score would be kept, and so is worth making.
  bool admits(uint64_t Score) const {
    return Heap.size() < Limit || Score > Heap.front().Score;
  }

  /// Only if it is admitted.
  void add(uint64_t Score, Item Added) {
    Heap.push_back({Score, Sequence++, std::move(Added)});
    std::push_heap(Heap.begin(), Heap.end());
    if (Heap.size() <= Limit)
      return;
    std::pop_heap(Heap.begin(), Heap.end());
    Heap.pop_back();
  }

  /// Highest first.
  std::vector<Item> take() {
    std::sort_heap(Heap.begin(), Heap.end());
    std::vector<Item> Items;
    Items.reserve(Heap.size());
    for (Entry &Each : Heap)
      Items.push_back(std::move(Each.Kept));
    Heap.clear();
    return Items;
  }

private:
  struct Entry {
    uint64_t Score, Sequence;
    Item Kept;
    bool operator<(const Entry &Other) const {
      return Score != Other.Score ? Score > Other.Score
                                  : Sequence < Other.Sequence;
    }
  };

  size_t Limit;
  uint64_t Sequence = 0;
  std::vector<Entry> Heap;
};

} // namespace tasktrail::report

#endif
