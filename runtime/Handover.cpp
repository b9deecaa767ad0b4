// Implements Handover.h, with a flag in memory that forks go on sharing.

#include "Handover.h"
#include "Memory.h"
#include "System.h"
#include <atomic>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tasktrail::rt {

static std::atomic<bool> *Claimed;
static pid_t Owner;
static pid_t OwnerSession;

void offerHeldLog() {
  KeepErrno Keep;
  unmapPages(Claimed, sizeof(*Claimed));
  void *Page = mmap(nullptr, sizeof(*Claimed), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  Claimed =
      Page == MAP_FAILED ? nullptr : static_cast<std::atomic<bool> *>(Page);
  Owner = getpid();
  OwnerSession = getsid(0);
}

void claimHeldLog() {
  if (Claimed && Owner == getpid())
    *Claimed = true;
}

static bool ownerHasEnded() {
  long Handle = sys(SYS_pidfd_open, Owner, 0);
  if (Handle < 0)
    return sys(SYS_kill, Owner, 0) == -ESRCH;
  // A new session is the mark of a daemon, whose parent is on its way out.
  constexpr long GraceNs = 200000000;
  timespec Patience = {0, getsid(0) == OwnerSession ? 0 : GraceNs};
  pollfd Ending = {static_cast<int>(Handle), POLLIN, 0};
  bool Ended = sys(SYS_ppoll, &Ending, 1, &Patience, nullptr) > 0;
  sys(SYS_close, Handle);
  return Ended;
}

bool inheritHeldLog() {
  return Claimed && !*Claimed && ownerHasEnded() && !Claimed->exchange(true);
}

} // namespace tasktrail::rt
