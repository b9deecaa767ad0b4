// The slow way into a hook.

#include "Hook.h"
#include "FrameRules.h"
#include "Jobs.h"
#include "Slices.h"

namespace tasktrail::rt {

static std::atomic<uint64_t> SkippedHooks;

void countSkippedHooks() {
  if (uint64_t Count = SkippedHooks.exchange(0))
    countLoss(Loss::HooksSkipped, Count);
}

/// Ends the frames of tasktrail::Job objects that other threads have destroyed.
static void dropClosedJobs(Lane &L) {
  for (Frame *Open = L.Top; Open != L.Bottom; --Open)
    if (Open->Flags & FrameClosesJob && !isJobOpen(Open->Task.job()))
      Open->Flags |= FrameOrphaned;
  popTo(L, L.depth() + 1);
}

Lane *Hook::enterSlowly() {
  auto IsOn = [] { return __atomic_load_n(&__tasktrail_on, __ATOMIC_ACQUIRE); };
  if (!IsOn())
    return nullptr;
  if (ThisThread.Busy) {
    SkippedHooks.fetch_add(1, std::memory_order_relaxed);
    return nullptr;
  }
  setBusy(true);
  settleProcess();
  Lane *L = IsOn() ? acquireLane() : nullptr;
  if (!L) {
    setBusy(false);
    return nullptr;
  }
  loadUnwinder();
  // The log is held. The destructor lets go.
  if (!Gate.OpenFor.load(std::memory_order_acquire))
    Lock::acquire();
  if (L->Pass.load(std::memory_order_relaxed) != Process.Generation) {
    L->Pass.exchange(Process.Generation);
    dropClosedJobs(*L);
  }
  return L;
}

} // namespace tasktrail::rt
