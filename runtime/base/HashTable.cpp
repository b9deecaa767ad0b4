// Insertion and growth, which do not depend on the item's type.

#include "base/HashTable.h"
#include <sys/mman.h>

namespace tasktrail::rt {

void UntypedHashTable::place(Array &Into, uint64_t Hash, void *Item) {
  size_t Mask = Into.Mask.load(std::memory_order_relaxed);
  size_t Index = Hash;
  while (Into[Index & Mask].Item.load(std::memory_order_relaxed))
    ++Index;
  Into[Index & Mask].Hash.store(Hash, std::memory_order_relaxed);
  Into[Index & Mask].Item.store(Item, std::memory_order_release);
}

bool UntypedHashTable::grow() {
  auto BytesFor = [](size_t Size) {
    return sizeof(Array) + Size * sizeof(Slot);
  };
  Array *Old = Slots;
  size_t OldSize = Old ? Old->Mask + 1 : 0;
  size_t NewSize = Old ? OldSize * 2 : 128;
  auto *New = static_cast<Array *>(mapPages(BytesFor(NewSize)));
  if (!New)
    return false;
  populatePages(New, BytesFor(NewSize));
  New->Mask = NewSize - 1;
  for (size_t I = 0; I != OldSize; ++I)
    if (void *Item = (*Old)[I].Item)
      place(*New, (*Old)[I].Hash, Item);
  Slots = New;
  if (Old)
    advisePages(Old, BytesFor(OldSize), MADV_DONTNEED);
  return true;
}

void UntypedHashTable::clear() {
  if (Array *Current = Slots)
    for (size_t I = 0; I <= Current->Mask; ++I)
      (*Current)[I].Item.store(nullptr, std::memory_order_relaxed);
  Count = 0;
}

bool UntypedHashTable::insert(uint64_t Hash, void *Item) {
  Array *Current = Slots;
  if ((!Current || Count >= Current->Mask / 3 * 2) && !grow())
    return false;
  place(*Slots, Hash, Item);
  ++Count;
  return true;
}

} // namespace tasktrail::rt
