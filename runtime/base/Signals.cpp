// Masks go straight to the kernel as one word, where libc's take 128 bytes of
// what may be a small stack. Handlers go through libc, so that a sanitizer or a
// language runtime that wraps sigaction knows of them.

#include "base/Signals.h"
#include "base/System.h"
#include <atomic>
#include <stdint.h>
#include <ucontext.h>
#include <unistd.h>

namespace tasktrail::rt {

[[gnu::tls_model("initial-exec")]] static __thread uint64_t BorrowedHere;
static std::atomic<uint64_t> BorrowedSignals;
static std::atomic<uint64_t> ReturnedSignals;

static uint64_t bitOf(int Number) { return uint64_t(1) << (Number - 1); }

bool isHandledBy(int Number, SignalHandler Handler) {
  KeepErrno Keep;
  struct sigaction Action = {};
  return sigaction(Number, nullptr, &Action) == 0 &&
         Action.sa_sigaction == Handler;
}

bool claimSignal(int Number, SignalHandler Handler) {
  KeepErrno Keep;
  struct sigaction Action = {};
  if (sigaction(Number, nullptr, &Action) != 0 || Action.sa_handler != SIG_DFL)
    return Action.sa_sigaction == Handler;
  Action.sa_sigaction = Handler;
  Action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  // A handler of the program's must not interrupt this one, and jump out. But
  // this one may write to a log that has been truncated.
  sigfillset(&Action.sa_mask);
  sigdelset(&Action.sa_mask, SIGBUS);
  return sigaction(Number, &Action, nullptr) == 0;
}

bool isBlocked(int Number) {
  uint64_t Mask = 0;
  sys(SYS_rt_sigprocmask, SIG_BLOCK, nullptr, &Mask, sizeof(Mask));
  return Mask & bitOf(Number);
}

bool borrowSignal(int Number) {
  uint64_t Mask = bitOf(Number);
  if (ReturnedSignals & Mask)
    return false;
  BorrowedHere |= Mask;
  BorrowedSignals |= Mask;
  sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &Mask, nullptr, sizeof(Mask));
  // One that was pending has just been delivered.
  return !(ReturnedSignals & Mask);
}

bool takePendingSignal(int Number, siginfo_t *Info) {
  uint64_t Mask = bitOf(Number);
  timespec NoWait = {};
  return sys(SYS_rt_sigtimedwait, &Mask, Info, &NoWait, sizeof(Mask)) > 0;
}

static bool isFault(const siginfo_t &Info) {
  return Info.si_signo == SIGBUS && Info.si_code > 0 &&
         Info.si_code < BUS_MCEERR_AO;
}

void resendSignal(siginfo_t &Info) {
  // The kernel lets a thread name any sender only in a signal to its own id.
  // rt_sigqueueinfo still queues it for the whole process.
  if (Info.si_code == SI_TKILL || isFault(Info))
    sys(SYS_rt_tgsigqueueinfo, getpid(), gettid(), Info.si_signo, &Info);
  else
    sys(SYS_rt_sigqueueinfo, gettid(), Info.si_signo, &Info);
}

bool passOnSignal(siginfo_t &Info, void *Context) {
  KeepErrno Keep;
  int Number = Info.si_signo;
  // Any thread but the first may have inherited a borrower's mask.
  uint64_t Borrowed =
      gettid() == getpid() ? BorrowedHere : BorrowedSignals.load();
  // A fault kills even a thread that blocks it.
  bool WasBorrowed = Borrowed & bitOf(Number) && !isFault(Info);
  if (WasBorrowed) {
    ReturnedSignals |= bitOf(Number);
    sigaddset(&static_cast<ucontext_t *>(Context)->uc_sigmask, Number);
  } else if (Number == SIGURG) {
    return false;
  } else {
    signal(Number, SIG_DFL);
  }
  resendSignal(Info);
  return WasBorrowed;
}

} // namespace tasktrail::rt
