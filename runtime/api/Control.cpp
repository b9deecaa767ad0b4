// Switches recording on and off, and ends a dry run.

#include "core/LaneGuard.h"
#include "core/Lifecycle.h"
#include "tasktrail/detail/header_abi.h"

#include <stdio.h>
#include <unistd.h>

using namespace tasktrail::rt;

unsigned char __tasktrail_on = 1;

void __tasktrail_main() noexcept {
  {
    LaneGuard Entered;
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

/// A log says where it has a gap on purpose.
static void logPause(bool Paused) {
  if (LaneGuard L; L && Process.Logging && isPaused() != Paused)
    L->write(record::Pause{L->now(), L->Top->Task.task(), L->Top->Task.job(),
                           Paused});
}

void __tasktrail_enable() noexcept {
  if (ThisThread.Busy)
    return;
  logPause(false);
  BusyGuard Busy;
  enableProcess();
}

// __tasktrail_on stays set, so that hooks go on being called in pairs.
void __tasktrail_disable() noexcept {
  logPause(true);
  setPaused(true);
}

void __tasktrail_start() noexcept {
  if (LaneGuard Entered; Entered)
    startRun();
}
