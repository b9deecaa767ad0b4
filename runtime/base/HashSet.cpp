// Open addressing. An empty slot is 0, so a hash is kept with its top bit set.

#include "base/HashSet.h"
#include "base/Memory.h"

namespace tasktrail::rt {

constexpr uint64_t Occupied = uint64_t(1) << 63;

uint64_t &HashSet::slotFor(uint64_t Hash) const {
  for (size_t Index = Hash;; ++Index)
    if (uint64_t &Slot = Slots[Index & (Capacity - 1)];
        !Slot || Slot == (Hash | Occupied))
      return Slot;
}

bool HashSet::grow() {
  HashSet Old = *this;
  size_t Larger = std::max<size_t>(Capacity * 2, 512);
  void *Memory = mapPages(Larger * sizeof(uint64_t));
  if (!Memory)
    return false;
  populatePages(Memory, Larger * sizeof(uint64_t));
  Slots = static_cast<uint64_t *>(Memory);
  Capacity = Larger;
  for (size_t I = 0; I != Old.Capacity; ++I)
    if (uint64_t Hash = Old.Slots[I])
      slotFor(Hash) = Hash;
  unmapPages(Old.Slots, Old.Capacity * sizeof(uint64_t));
  return true;
}

void HashSet::clear() {
  unmapPages(Slots, Capacity * sizeof(uint64_t));
  *this = {};
}

bool HashSet::insert(uint64_t Hash) {
  if (Count == Capacity / 4 * 3 && !grow())
    return false;
  uint64_t &Slot = slotFor(Hash);
  if (Slot)
    return false;
  Slot = Hash | Occupied;
  ++Count;
  return true;
}

} // namespace tasktrail::rt
