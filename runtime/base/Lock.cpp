// The mutex lies in the gate's page, so a forked child finds it free.

#include "base/Lock.h"
#include "base/Assert.h"
#include "base/Gate.h"
#include "base/System.h"
#include <time.h>

namespace tasktrail::rt {

void Lock::acquire() {
  TASKTRAIL_ASSERT(ThisThread.Busy);
  if (!ThisThread.LockDepth++)
    pthread_mutex_lock(&Gate.Mutex);
}

void Lock::release() {
  TASKTRAIL_ASSERT(ThisThread.LockDepth);
  if (!--ThisThread.LockDepth)
    pthread_mutex_unlock(&Gate.Mutex);
}

void SpinLock::waitToLock(std::atomic<uint32_t> &Word) {
  for (unsigned Try = 1;; ++Try) {
    uint32_t Held = Process.Generation;
    if (Word.load(std::memory_order_relaxed) != Held &&
        Word.exchange(Held, std::memory_order_acquire) != Held)
      return;
    // Sleeping, unlike yielding, lets a holder of lower priority run.
    static constexpr timespec Moment = {0, 1000};
    if (Try % 1024 == 0)
      sys(SYS_nanosleep, &Moment, nullptr);
  }
}

} // namespace tasktrail::rt
