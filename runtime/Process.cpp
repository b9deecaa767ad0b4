// The life of the process: reading the options, forks, and exit.

#include "Process.h"
#include "Catalog.h"
#include "Clock.h"
#include "Hook.h"
#include "Log.h"
#include "Message.h"
#include "Registry.h"
#include "Stages.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

unsigned char __tasktrail_on = 1;

namespace tasktrail::rt {

ProcessState Process;
GatePage Gate;
__thread ThreadState ThisThread;

static bool Configured;
static bool Active;
static pid_t SettledPid;

void Lock::acquire() {
  if (!ThisThread.LockDepth++)
    pthread_mutex_lock(&Gate.Mutex);
}

void Lock::release() {
  if (!--ThisThread.LockDepth)
    pthread_mutex_unlock(&Gate.Mutex);
}

void SpinLock::backOff() {
  for (int Try = 0; Try != 1000; ++Try)
    if (!Word.load(std::memory_order_relaxed))
      return;
  // Sleeping, unlike yielding, lets a holder of lower priority run.
  timespec Moment = {0, 1000};
  sys(SYS_nanosleep, &Moment, nullptr);
}

/// Returns whether the options ask this process for a log.
static bool readOptions() {
  Process.Given = Options::defaults();
  const char *Variable = secure_getenv(OptionsVariable);
  if (!Variable)
    return false;
  // The parser takes the quotes out of one copy; the log shows the other.
  Text Parsed = {Variable, strlen(Variable)};
  Process.GivenText = Text::ofCString(Variable);
  if (!keepText(Parsed) || !keepText(Process.GivenText))
    return false;
  Options Wanted = Process.Given;
  OptionError Error;
  if (!Wanted.parse(const_cast<char *>(Parsed.Data), Error)) {
    char Fault[600];
    Error.print(Fault, sizeof(Fault));
    warn("%s: %s; not recording", OptionsVariable, Fault);
    return false;
  }
  Process.Given = Wanted;
  if (Wanted.Dir.empty()) {
    if (Wanted.profiling() || Wanted.DryRun)
      warn("%s has no dir=DIR; not recording", OptionsVariable);
    return false;
  }
  Process.Rank = launcherRank();
  return Wanted.Ranks.empty() ||
         selection::selectsNumber(Wanted.Ranks, selection::ListKind::Numbers,
                                  std::max(Process.Rank, 0));
}

/// Does what the kernel does for us, where it lacks MADV_WIPEONFORK.
static void shutGateInChild() {
  if (SettledPid != getpid())
    memset(static_cast<void *>(&Gate), 0, sizeof(Gate));
}

static void activate() {
  if (std::exchange(Active, true))
    return;
  KeepErrno Keep;
  startClock(Process.Given.Clock == ClockSource::Auto);
  prepareLanes();
  pthread_atfork(nullptr, nullptr, shutGateInChild);
}

static void configure() {
  KeepErrno Keep;
  rememberStderr();
  if (!readOptions()) {
    __atomic_store_n(&__tasktrail_on, 0, __ATOMIC_RELAXED);
    return;
  }
  activate();
  Process.Logging = true;
  Process.Profiling = Process.Given.profiling();
  Process.Tracing =
      Process.Given.Detail == DetailLevel::Trace && !Process.Profiling;
  prepareLog();
}

static void takeOverFromParent() {
  ++Process.Generation;
  forgetParentLanes();
  forgetParentLog();
  forgetParentCatalog();
  forgetParentRegistry();
  forgetParentStages();
}

void settleProcess() {
  if (Gate.Settled.load(std::memory_order_acquire))
    return;
  advisePages(&Gate, sizeof(Gate), MADV_WIPEONFORK);
  Lock Guard;
  if (Gate.Settled)
    return;
  SettledPid = getpid();
  if (Configured)
    takeOverFromParent();
  else
    configure();
  Configured = true;
  if (!isLogHeld())
    Gate.OpenFor = Process.Generation;
  Gate.Settled = true;
}

void enableProcess() {
  settleProcess();
  Lock Guard;
  activate();
  Process.Paused = false;
  __atomic_store_n(&__tasktrail_on, 1, __ATOMIC_RELEASE);
}

/// A library's destructor runs after those of everything that links to it. Any
/// record that comes later still opens a chunk of its own.
[[gnu::destructor]] void finishProcess() {
  if (ThisThread.Busy || !Gate.Settled || !Process.Logging)
    return;
  BusyScope Busy;
  Lock Guard;
  countSkippedHooks();
  if (isLogOpen()) {
    reportUnmatchedSelection();
    sealIdleLanes();
    sealCatalog();
    sealRegistry();
  }
  endLog();
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

void __tasktrail_main() noexcept {
  {
    Hook Entered;
    if (!Process.Given.DryRun)
      return;
    if (Entered)
      startRun();
  }
  finishProcess();
  // Static destructors may count on main having run, so they are skipped too.
  fflush(nullptr);
  _exit(0);
}
