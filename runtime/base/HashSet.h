// A growing set of well-mixed hashes, for one thread at a time.

#ifndef TASKTRAIL_RUNTIME_BASE_HASHSET_H
#define TASKTRAIL_RUNTIME_BASE_HASHSET_H

#include <stddef.h>
#include <stdint.h>

namespace tasktrail::rt {

class HashSet {
public:
  /// Returns false if it was there already, or if there is no memory.
  bool insert(uint64_t Hash);
  void clear();

private:
  /// The slot that holds the hash, or else the empty one that would.
  uint64_t &slotFor(uint64_t Hash) const;
  bool grow();

  uint64_t *Slots = nullptr;
  size_t Capacity = 0;
  size_t Count = 0;
};

} // namespace tasktrail::rt

#endif
