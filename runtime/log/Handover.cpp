// Who writes the log is settled by a flag in memory that forks go on sharing.

#include "log/Handover.h"
#include "base/Memory.h"
#include "base/System.h"
#include <atomic>
#include <poll.h>
#include <unistd.h>

namespace tasktrail::rt {

static std::atomic<bool> *Claimed TASKTRAIL_GUARDED;
static pid_t Owner TASKTRAIL_GUARDED;
static pid_t OwnerSession TASKTRAIL_GUARDED;

void offerBufferedLog() {
  KeepErrno Keep;
  unmapPages(Claimed, sizeof(*Claimed));
  Claimed = static_cast<std::atomic<bool> *>(mapSharedPages(sizeof(*Claimed)));
  Owner = getpid();
  OwnerSession = getsid(0);
}

void claimBufferedLog() {
  if (Claimed && Owner == getpid())
    *Claimed = true;
}

static bool ownerHasEnded() TASKTRAIL_NEEDS_LOCK {
  long Handle = sys(SYS_pidfd_open, Owner, 0);
  if (Handle < 0)
    return sys(SYS_kill, Owner, 0) == -ESRCH;
  // A child in a new session is probably a daemon, so give its parent time to
  // exit.
  constexpr long GraceNs = 200000000;
  timespec Patience = {0, getsid(0) == OwnerSession ? 0 : GraceNs};
  pollfd Ending = {static_cast<int>(Handle), POLLIN, 0};
  bool Ended = sys(SYS_ppoll, &Ending, 1, &Patience, nullptr) > 0;
  sys(SYS_close, Handle);
  return Ended;
}

bool inheritBufferedLog() {
  return Claimed && !*Claimed && ownerHasEnded() && !Claimed->exchange(true);
}

} // namespace tasktrail::rt
