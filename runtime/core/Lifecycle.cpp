// The process is not set up at load time, or in fork itself: the first hook
// that finds the gate unsettled does that, under the Lock.

#include "core/Lifecycle.h"
#include "base/Clock.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "base/Memory.h"
#include "base/Message.h"
#include "core/Copies.h"
#include "log/Log.h"
#include "tasktrail/detail/abi.h"
#include "unwind/FrameLayouts.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace tasktrail::rt {

static bool Configured TASKTRAIL_GUARDED;
static bool Active TASKTRAIL_GUARDED;
static pid_t SettledPid;

static bool selectsThisRank(const Options &Wanted) {
  return Wanted.Ranks.empty() ||
         selection::selectsNumber(Wanted.Ranks, selection::ListKind::Numbers,
                                  std::max(launcherRank(), 0));
}

/// Returns whether the options ask this process for a log.
static bool readOptions() TASKTRAIL_NEEDS_LOCK {
  Process.Given = Options::defaults();
  const char *Variable = optionsInEnvironment();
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
  return selectsThisRank(Wanted);
}

/// Reads a copy of the options, and leaves any fault for readOptions to report.
static bool needsStacks() {
  const char *Variable = optionsInEnvironment();
  if (!Variable)
    return false;
  BusyGuard Busy;
  Lock Guard;
  Text Parsed = {Variable, strlen(Variable)};
  Options Wanted = Options::defaults();
  OptionError Unused;
  return keepText(Parsed) &&
         Wanted.parse(const_cast<char *>(Parsed.Data), Unused) &&
         !Wanted.Dir.empty() && selectsThisRank(Wanted) &&
         (Wanted.Callers || (Wanted.profiling() && Wanted.SampleHz));
}

/// A hook may be inside malloc, so what needs malloc is done here. This runs
/// before the constructors of everything that links to the runtime, which
/// in a static link takes a priority.
[[gnu::constructor(101)]] static void onLoad() {
  if (needsStacks())
    loadUnwinder();
}

/// Wipes the gate in a forked child, for kernels that lack MADV_WIPEONFORK.
static void shutGateInChild() {
  if (SettledPid != getpid())
    memset(static_cast<void *>(&Gate), 0, sizeof(Gate));
}

static void activate() TASKTRAIL_NEEDS_LOCK {
  if (std::exchange(Active, true))
    return;
  KeepErrno Keep;
  startClock(Process.Given.Clock == ClockSource::Auto);
  // pthread_atfork may call malloc, so it is the last resort. An emulator that
  // ignores advice is found out by accepting nonsense.
  if (sys(SYS_madvise, &Gate, sizeof(Gate), MADV_WIPEONFORK) != 0 ||
      sys(SYS_madvise, &Gate, sizeof(Gate), -1) == 0)
    pthread_atfork(nullptr, nullptr, shutGateInChild);
  lookForOtherCopy();
}

static void configure() TASKTRAIL_NEEDS_LOCK {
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

void settleProcess() {
  if (Gate.Settled.load(std::memory_order_acquire))
    return;
  advisePages(&Gate, sizeof(Gate), MADV_WIPEONFORK);
  Lock Guard;
  if (Gate.Settled)
    return;
  SettledPid = getpid();
  if (Configured) {
    ++Process.Generation;
    notifyListeners(Occasion::LogDropped);
    notifyListeners(Occasion::Forked);
  } else {
    configure();
  }
  Configured = true;
  if (!isLogBuffered())
    openGate();
  Gate.Settled = true;
}

void enableProcess() {
  settleProcess();
  Lock Guard;
  activate();
  setPaused(false);
  __atomic_store_n(&__tasktrail_on, 1, __ATOMIC_RELEASE);
}

/// A library's destructor runs after those of everything that links to it. Any
/// record that comes later still opens a chunk of its own.
[[gnu::destructor(101)]] void finishProcess() {
  if (ThisThread.Busy || !Gate.Settled || !Process.Logging)
    return;
  BusyGuard Busy;
  Lock Guard;
  countSkippedHooks();
  if (isLogOpen())
    notifyListeners(Occasion::Exiting);
  endLog();
}

} // namespace tasktrail::rt
