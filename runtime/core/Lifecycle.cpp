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
#include "core/LanePool.h"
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
static bool readOptions(const char *Variable) TASKTRAIL_NEEDS_LOCK {
  Process.Given = Options::defaults();
  if (!Variable || !*Variable)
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
  if (Wanted.Start == StartMode::Attach)
    return false;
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
         (!Wanted.Dir.empty() || Wanted.Start == StartMode::Attach) &&
         selectsThisRank(Wanted) &&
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

static void configure(const char *Options) TASKTRAIL_NEEDS_LOCK {
  KeepErrno Keep;
  Process.Logging = readOptions(Options);
  Process.Profiling = Process.Logging && Process.Given.profiling();
  Process.Tracing = Process.Logging && !Process.Profiling &&
                    Process.Given.Detail == DetailLevel::Trace;
  Control.State = ControlState::Off;
  if (!Process.Logging)
    return;
  activate();
  prepareLog();
  Control.State = isLogOpen() || isLogBuffered() ? ControlState::Recording
                                                 : ControlState::Failed;
}

static void prepareToEndLog() TASKTRAIL_NEEDS_LOCK {
  countSkippedHooks();
  if (isLogOpen())
    notifyListeners(Occasion::Exiting);
}

void reconfigureProcess(const char *Options) {
  KeepErrno Keep;
  prepareToEndLog();
  sealAllLanes();
  endLog();
  dropLog();
  ++Process.Generation;
  notifyListeners(Occasion::LogDropped);
  Process.Attached = true;
  configure(Options);
  notifyListeners(Occasion::Reconfigured);
  if (Process.Logging || Process.Enabled)
    return;
  Process.OffGeneration = Process.Generation;
  notifyListeners(Occasion::TurnedOff);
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
    Process.ForkGeneration = ++Process.Generation;
    notifyListeners(Occasion::LogDropped);
    notifyListeners(Occasion::Forked);
  } else {
    KeepErrno Keep;
    rememberStderr();
    configure(optionsInEnvironment());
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
  Process.Enabled = true;
  setPaused(false);
  __atomic_store_n(&__tasktrail_on, 1, __ATOMIC_RELEASE);
}

/// A library's destructor runs after those of everything that links to it. Any
/// record that comes later still opens a chunk of its own.
[[gnu::destructor(101)]] void finishProcess() {
  if (ThisThread.Busy || !Gate.Settled)
    return;
  BusyGuard Busy;
  Lock Guard;
  if (!Process.Logging)
    return;
  prepareToEndLog();
  endLog();
}

} // namespace tasktrail::rt
