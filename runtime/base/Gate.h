// What a hook tests on its way in: the process's gate, and its thread's state.
//
// A hook runs without a lock while the gate shows its lane's generation. The
// gate is shut before the first hook, after a fork, while start=run buffers the
// log in memory, and while the tool waits to attach or detach. Hooks then take
// the slow way in, in core/SlowEntry.cpp.
//
// No lock is taken around fork, where it could deadlock with the program's own
// handlers. Instead the kernel zeroes the gate and the lock in the child, and
// everything that a child keeps is changed by publishing a finished object.

#ifndef TASKTRAIL_RUNTIME_BASE_GATE_H
#define TASKTRAIL_RUNTIME_BASE_GATE_H

#include "internal/control_block.h"
#include <atomic>
#include <pthread.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

struct Lane;

#ifdef __x86_64__
constexpr size_t LargestPageSize = 4 << 10;
#else
constexpr size_t LargestPageSize = 64 << 10;
#endif

struct alignas(LargestPageSize) GatePage {
  /// The generation, or 0 when shut.
  std::atomic<uint32_t> OpenFor;
  /// The same, but 0 too while the hooks' quick ways do not apply: when paused,
  /// or if the clock is not the CPU's counter.
  std::atomic<uint32_t> QuickFor;
  /// Whether the options have been read, and any fork dealt with.
  std::atomic<bool> Settled;
  /// A pthread mutex, so that ThreadSanitizer sees the order that it gives.
  alignas(64) pthread_mutex_t Mutex;
};
extern GatePage Gate;

extern ControlBlock<void *> Control asm("tasktrail_control");

inline bool isToolWaiting() {
  uint8_t Asked = __atomic_load_n(&Control.Asked, __ATOMIC_SEQ_CST);
  return Asked % 2 == 0 &&
         Asked != __atomic_load_n(&Control.Answered, __ATOMIC_RELAXED);
}

/// Leaves it shut if the tool is waiting.
void openGate();
/// Pauses or resumes recording.
void setPaused(bool Paused);

struct ThreadState {
  Lane *Current;
  /// In a hook, which a signal handler must not enter again.
  bool Busy;
  uint8_t LockDepth;
};
[[gnu::tls_model("initial-exec")]] extern __thread ThreadState ThisThread;

inline void setBusy(bool Busy) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  ThisThread.Busy = Busy;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// For code that takes the Lock but needs no lane.
struct BusyGuard {
  BusyGuard() { setBusy(true); }
  BusyGuard(const BusyGuard &) = delete;
  ~BusyGuard() { setBusy(false); }
};

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif
