// Permanent objects are cut from blocks that double in size, up to a limit.

#include "base/Memory.h"
#include "base/Assert.h"
#include "base/Gate.h"
#include "base/Loss.h"
#include "base/System.h"
#include <sys/auxv.h>
#include <sys/mman.h>

namespace tasktrail::rt {

size_t pageSize() { return getauxval(AT_PAGESZ); }

void *mapPages(size_t Size) {
  KeepErrno Keep;
  void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start != MAP_FAILED)
    return Start;
  countLoss(Loss::OutOfMemory);
  return nullptr;
}

void *mapSharedPages(size_t Size) {
  KeepErrno Keep;
  void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return Start == MAP_FAILED ? nullptr : Start;
}

void unmapPages(void *Start, size_t Size) {
  KeepErrno Keep;
  if (Start)
    munmap(Start, Size);
}

void advisePages(void *Start, size_t Size, int Advice) {
  size_t Before = reinterpret_cast<uintptr_t>(Start) & (pageSize() - 1);
  sys(SYS_madvise, static_cast<char *>(Start) - Before, Size + Before, Advice);
}

void populatePages(void *Start, size_t Size) {
  constexpr int PopulateWrite = 23; // MADV_POPULATE_WRITE, since Linux 5.14.
  advisePages(Start, Size, PopulateWrite);
}

void *allocate(size_t Size) {
  struct Block {
    size_t Size;
    size_t Used;
  };
  // A single pointer, so that a child forked during a change sees either the
  // old block or the new one.
  static Block *Current;
  constexpr size_t Smallest = 16 << 10;
  constexpr size_t Largest = 256 << 10;

  TASKTRAIL_ASSERT(ThisThread.LockDepth);
  Size = roundUp(Size, sizeof(uint64_t));
  if (TASKTRAIL_UNLIKELY(!Current || Current->Size - Current->Used < Size)) {
    size_t Wanted = Current ? std::min(Current->Size * 2, Largest) : Smallest;
    Wanted = std::max(Wanted, Size + sizeof(Block));
    void *Memory = mapPages(Wanted);
    if (!Memory)
      return nullptr;
    populatePages(Memory, Wanted);
    __atomic_store_n(&Current, new (Memory) Block{Wanted, sizeof(Block)},
                     __ATOMIC_RELEASE);
  }
  Current->Used += Size;
  return reinterpret_cast<char *>(Current) + Current->Used - Size;
}

bool keepText(Text &Kept) {
  if (Kept.isNull())
    return true;
  auto *Copy = static_cast<char *>(allocate(Kept.Size + 1));
  if (!Copy)
    return false;
  copyBytes(Copy, Kept.Data, Kept.Size);
  Kept.Data = Copy;
  return true;
}

bool Buffer::grow(size_t More) {
  size_t Wanted = roundUp(std::max(Capacity * 2, Size + More), pageSize());
  auto *Larger = static_cast<char *>(mapPages(Wanted));
  if (!Larger)
    return false;
  copyBytes(Larger, Data, Size);
  unmapPages(Data, Capacity);
  Data = Larger;
  Capacity = Wanted;
  return true;
}

char *Buffer::extend(size_t More) {
  More = roundUp(More, sizeof(uint64_t));
  if (Capacity - Size < More && !grow(More))
    return nullptr;
  Size += More;
  return Data + Size - More;
}

bool Buffer::appendText(const Text &Value) {
  char *Room = extend(sizeof(Text) + Value.Size);
  if (!Room)
    return false;
  storeBytes(Room, Value);
  copyBytes(Room + sizeof(Text), Value.Data, Value.Size);
  return true;
}

Text Buffer::textAt(size_t &Offset) const {
  TASKTRAIL_ASSERT(Offset + sizeof(Text) <= Size);
  auto Value = loadBytes<Text>(Data + Offset);
  if (!Value.isNull())
    Value.Data = Data + Offset + sizeof(Text);
  Offset += roundUp(sizeof(Text) + Value.Size, sizeof(uint64_t));
  return Value;
}

} // namespace tasktrail::rt
