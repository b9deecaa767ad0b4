// A growing hash table of pointers, which is read without a lock.
//
// Writers hold the Lock. An outgrown array is emptied but stays mapped, so a
// reader still in it finds nothing, takes the Lock and looks again.

#ifndef TASKTRAIL_RUNTIME_BASE_HASHTABLE_H
#define TASKTRAIL_RUNTIME_BASE_HASHTABLE_H

#include "base/Memory.h"
#include "base/System.h"

namespace tasktrail::rt {

class UntypedHashTable {
public:
  size_t size() const TASKTRAIL_NEEDS_LOCK { return Count; }
  /// Only for a table that is never read without the Lock.
  void clear() TASKTRAIL_NEEDS_LOCK;

protected:
  struct Slot {
    std::atomic<uint64_t> Hash;
    std::atomic<void *> Item;
  };
  /// The slots follow.
  struct Array {
    std::atomic<size_t> Mask;
    size_t Unused;

    Slot &operator[](size_t Index) {
      return reinterpret_cast<Slot *>(this + 1)[Index];
    }
  };

  /// Adds an item that is not in the table.
  bool insert(uint64_t Hash, void *Item) TASKTRAIL_NEEDS_LOCK;

  std::atomic<Array *> Slots = nullptr;

private:
  static void place(Array &Into, uint64_t Hash, void *Item);
  bool grow() TASKTRAIL_NEEDS_LOCK;

  size_t Count TASKTRAIL_GUARDED = 0;
};

template <class Type> class HashTable : public UntypedHashTable {
public:
  template <class Predicate>
  Type *find(uint64_t Hash, Predicate Matches) const {
    return lookUp(Hash, Matches).second;
  }

  /// Finds the item, or else adds what Make returns. Make runs under the Lock,
  /// and may return null.
  template <class Predicate, class Maker>
  Type *intern(uint64_t Hash, Predicate Matches, Maker Make) {
    if (Type *Known = find(Hash, Matches); TASKTRAIL_LIKELY(Known))
      return Known;
    Lock Guard;
    if (Type *Known = find(Hash, Matches))
      return Known;
    Type *Made = Make();
    return Made && insert(Hash, Made) ? Made : nullptr;
  }

  /// Puts Item in the place of the one that matches, and returns that one.
  template <class Predicate>
  Type *exchange(uint64_t Hash, Predicate Matches,
                 Type *Item) TASKTRAIL_NEEDS_LOCK {
    auto [Place, Old] = lookUp(Hash, Matches);
    if (Old)
      Place->Item.store(Item, std::memory_order_release);
    else
      insert(Hash, Item);
    return Old;
  }

private:
  template <class Predicate>
  std::pair<Slot *, Type *> lookUp(uint64_t Hash, Predicate Matches) const {
    Array *Current = Slots.load(std::memory_order_acquire);
    if (!Current)
      return {};
    size_t Mask = Current->Mask.load(std::memory_order_relaxed);
    for (size_t Index = Hash;; ++Index) {
      Slot &Place = (*Current)[Index & Mask];
      auto *Item =
          static_cast<Type *>(Place.Item.load(std::memory_order_acquire));
      if (!Item || (Place.Hash.load(std::memory_order_relaxed) == Hash &&
                    Matches(*Item)))
        return {&Place, Item};
    }
  }
};

/// Interns objects by their Name, up to a limit.
template <class Type, size_t Limit = SIZE_MAX> class NameTable {
public:
  Type *intern(const Text &Name) {
    return Table.intern(
        Name.hash(), [&](const Type &Known) { return Known.Name == Name; },
        [&]() TASKTRAIL_NEEDS_LOCK -> Type * {
          Type *Made = Table.size() < Limit ? create<Type>() : nullptr;
          if (!Made)
            return nullptr;
          Made->Name = Name;
          return keepText(Made->Name) ? Made : nullptr;
        });
  }

  Type *find(const Text &Name) const {
    auto Matches = [&](const Type &Known) { return Known.Name == Name; };
    if (Type *Known = Table.find(Name.hash(), Matches))
      return Known;
    Lock Guard;
    return Table.find(Name.hash(), Matches);
  }

private:
  HashTable<Type> Table;
};

} // namespace tasktrail::rt

#endif
