// Memory that comes straight from the kernel. Hooks run inside allocators and
// signal handlers, so the runtime never calls malloc.
//
// What fails here is counted as a loss, and returns null or false.

#ifndef TASKTRAIL_RUNTIME_BASE_MEMORY_H
#define TASKTRAIL_RUNTIME_BASE_MEMORY_H

#include "base/Lock.h"
#include <new>

namespace tasktrail::rt {

constexpr uint64_t roundUp(uint64_t Value, uint64_t Multiple) {
  return (Value + Multiple - 1) & ~(Multiple - 1);
}

size_t pageSize();

/// Zeroed pages.
void *mapPages(size_t Size);
/// The same, but forks go on sharing them. Failing here is no loss.
void *mapSharedPages(size_t Size);
void unmapPages(void *Start, size_t Size);
/// Gives madvise's advice for every page that the range touches.
void advisePages(void *Start, size_t Size, int Advice);
/// Faults pages in with one system call, where the kernel can.
void populatePages(void *Start, size_t Size);

/// Zeroed memory that is never freed.
void *allocate(size_t Size) TASKTRAIL_NEEDS_LOCK;

template <class Type> Type *create(size_t ExtraBytes = 0) TASKTRAIL_NEEDS_LOCK {
  void *Memory = allocate(sizeof(Type) + ExtraBytes);
  return Memory ? new (Memory) Type : nullptr;
}

/// Points Kept at a permanent copy of its text, with a NUL after it.
bool keepText(Text &Kept) TASKTRAIL_NEEDS_LOCK;

/// Bytes that belong to one thread, and move when they grow.
struct Buffer {
  char *Data = nullptr;
  size_t Size = 0;
  size_t Capacity = 0;

  /// Adds More bytes, rounded up to whole words, and returns the first.
  char *extend(size_t More);

  /// Adds a copy of the text, which textAt reads back.
  bool appendText(const Text &Value);
  /// Returns the text at Offset, and moves Offset past it.
  Text textAt(size_t &Offset) const;

private:
  [[gnu::noinline]] bool grow(size_t More);
};

} // namespace tasktrail::rt

#endif
