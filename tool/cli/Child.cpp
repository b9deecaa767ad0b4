// Signals are blocked from before the fork and taken with sigwaitinfo, so none
// is lost, and the child starts with the mask and the dispositions that we did.

#include "cli/Child.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

/// All but those of job control, by which a shell stops us with the child.
static sigset_t takenSignals() {
  sigset_t Taken;
  sigfillset(&Taken);
  for (int Signal : {SIGTSTP, SIGTTIN, SIGTTOU})
    sigdelset(&Taken, Signal);
  return Taken;
}

static bool childHasItAlready(const siginfo_t &Got, pid_t Child) {
  if (Got.si_code != SI_KERNEL)
    return Got.si_pid == Child;
  // A terminal signals its whole foreground group, but for a hang-up, which
  // goes to the session's leader.
  if (Got.si_signo == SIGHUP)
    return getsid(0) != getpid();
  return Got.si_signo != SIGALRM && getpgid(Child) == getpgrp();
}

static ChildResult waitFor(pid_t Child, const sigset_t &Taken) {
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    siginfo_t Got;
    if (sigwaitinfo(&Taken, &Got) > 0 && Got.si_signo != SIGCHLD &&
        !childHasItAlready(Got, Child))
      kill(Child, Got.si_signo);
  }
  if (WIFSIGNALED(Status))
    return {128 + WTERMSIG(Status), WTERMSIG(Status)};
  return {WEXITSTATUS(Status)};
}

Expected<ChildResult> tasktrail::runChild(ArrayRef<StringRef> Words) {
  std::vector<char *> Pointers;
  for (StringRef Word : Words)
    Pointers.push_back(const_cast<char *>(Word.data()));
  Pointers.push_back(nullptr);

  // It closes at a successful exec, and else carries the errno.
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC))
    return errorCodeToError(errnoAsErrorCode());
  sigset_t Taken = takenSignals(), Before;
  sigprocmask(SIG_BLOCK, &Taken, &Before);
  // If it were ignored, the child's status would be thrown away.
  sighandler_t OnChild = signal(SIGCHLD, SIG_DFL);

  pid_t Parent = getpid(), Child = fork();
  if (Child < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (!Child) {
    // SIGKILL cannot be passed on any other way.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Parent)
      raise(SIGKILL);
    signal(SIGCHLD, OnChild);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    execvp(Pointers[0], Pointers.data());
    int Cause = errno;
    bool Told = write(Pipe[1], &Cause, sizeof(Cause)) > 0;
    _exit(Told && Cause == ENOENT ? 127 : 126);
  }

  close(Pipe[1]);
  int Cause = 0;
  if (sys::RetryAfterSignal(-1, read, Pipe[0], &Cause, sizeof(Cause)) <= 0)
    Cause = 0;
  close(Pipe[0]);
  ChildResult Result = waitFor(Child, Taken);
  Result.StartError = Cause;
  Result.Pid = Child;
  return Result;
}
