// The runtime's locks, and the attributes that tell Clang what needs one.

#ifndef TASKTRAIL_RUNTIME_BASE_LOCK_H
#define TASKTRAIL_RUNTIME_BASE_LOCK_H

#include "base/Settings.h"
#include "base/System.h"
#include <atomic>

#ifdef __clang__
#define TASKTRAIL_ANALYSIS(Attribute) __attribute__((Attribute))
#else
#define TASKTRAIL_ANALYSIS(Attribute)
#endif
/// Follows a function whose caller must hold the Lock.
#define TASKTRAIL_NEEDS_LOCK TASKTRAIL_ANALYSIS(requires_capability(TheLock))
/// Follows a variable that is read and written only under the Lock.
#define TASKTRAIL_GUARDED TASKTRAIL_ANALYSIS(guarded_by(TheLock))

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

/// Names the lock to Clang's thread-safety analysis. It has no definition.
extern struct TASKTRAIL_ANALYSIS(capability("mutex")) ProcessLock {
} TheLock;

/// The one lock. It is recursive, and is taken only while the thread is Busy.
/// Its holder never waits for the allocator or the loader.
class TASKTRAIL_ANALYSIS(scoped_lockable) Lock {
public:
  Lock() TASKTRAIL_ANALYSIS(acquire_capability(TheLock)) { acquire(); }
  Lock(const Lock &) = delete;
  ~Lock() TASKTRAIL_ANALYSIS(release_capability()) { release(); }

  /// For a holder that the analysis cannot follow.
  static void acquire();
  static void release();
};

/// Guards a few stores. One that a thread held at a fork is free in the child.
class SpinLock {
public:
  [[gnu::always_inline]] SpinLock(std::atomic<uint32_t> &Word) : Word(Word) {
    uint32_t Held = Process.Generation;
    if (TASKTRAIL_UNLIKELY(Word.exchange(Held, std::memory_order_acquire) ==
                           Held))
      waitToLock(Word);
  }
  SpinLock(const SpinLock &) = delete;
  ~SpinLock() { Word.store(0, std::memory_order_release); }

private:
  [[gnu::cold]] static void waitToLock(std::atomic<uint32_t> &Word);

  std::atomic<uint32_t> &Word;
};

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif
