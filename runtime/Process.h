// What the whole process shares: its settings, the gate and the lock.
//
// A hook runs without a lock while the gate shows its lane's generation. The
// gate is shut before the first hook, after a fork, and while start=run holds
// the log in memory; hooks then take the slow way in, in Hook.cpp.
//
// No lock is taken around fork, where it could deadlock with the program's own
// handlers. Instead the kernel zeroes the gate and the lock in the child, and
// everything that a child keeps is changed by publishing a finished object.

#ifndef TASKTRAIL_RUNTIME_PROCESS_H
#define TASKTRAIL_RUNTIME_PROCESS_H

#include "Memory.h"
#include "System.h"
#include "internal/options.h"
#include <atomic>
#include <pthread.h>

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

struct Lane;

struct ProcessState {
  /// Whether there is a log, or will be once a run starts.
  bool Logging = false;
  bool Profiling = false;
  /// Whether every task is logged, and not only jobs and profiled tasks.
  bool Tracing = false;
  /// Between tasktrail::disable() and enable().
  std::atomic<bool> Paused = false;
  /// One more in each forked child.
  uint32_t Generation = 1;
  /// One more in each forked child that starts a log of its own.
  uint32_t LogGeneration = 1;
  int32_t Rank = -1;
  /// When this process began to record.
  uint64_t OriginTicks = 0;
  Options Given;
  /// TASKTRAIL_OPTIONS, as it was set.
  Text GivenText;
};
extern ProcessState Process;

inline bool isPaused() {
  return Process.Paused.load(std::memory_order_relaxed);
}

#ifdef __x86_64__
constexpr size_t LargestPageSize = 4 << 10;
#else
constexpr size_t LargestPageSize = 64 << 10;
#endif

struct alignas(LargestPageSize) GatePage {
  /// The generation, or 0 when shut.
  std::atomic<uint32_t> OpenFor;
  /// Whether the options have been read, and any fork dealt with.
  std::atomic<bool> Settled;
  /// A pthread mutex, so that ThreadSanitizer sees the order that it gives.
  alignas(64) pthread_mutex_t Mutex;
};
extern GatePage Gate;

struct ThreadState {
  Lane *Current;
  /// In a hook, which a signal handler must not enter again.
  bool Busy;
  uint8_t LockDepth;
};
[[gnu::tls_model("initial-exec")]] extern __thread ThreadState ThisThread;

/// The one lock. It is recursive, and is taken only while the thread is Busy.
/// Its holder never waits for the allocator or the loader.
class Lock {
public:
  Lock() { acquire(); }
  Lock(const Lock &) = delete;
  ~Lock() { release(); }

  static void acquire();
  static void release();
};

/// Guards a few stores. One that a thread held at a fork is free in the child.
class SpinLock {
public:
  SpinLock(std::atomic<uint32_t> &Word) : Word(Word) {
    while (Word.exchange(Process.Generation, std::memory_order_acquire) ==
           Process.Generation)
      backOff();
  }
  SpinLock(const SpinLock &) = delete;
  ~SpinLock() { Word.store(0, std::memory_order_release); }

private:
  void backOff();

  std::atomic<uint32_t> &Word;
};

/// Reads the options, or takes over from a parent process, if that is due.
void settleProcess();

/// Turns counting on, with no log unless the options asked for one.
void enableProcess();

/// Ends the log, as the process exits.
void finishProcess();

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif
