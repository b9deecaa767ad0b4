// Draws the progress line with a carriage return, which any terminal knows.

#include "cli/ProgressLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <chrono>

using namespace llvm;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

static Clock::time_point NextDraw = Clock::now() + 500ms;
static bool Shown = false;

void tasktrail::showProgress(double Done) {
  static const bool OnTerminal = errs().is_displayed();
  if (!OnTerminal || Clock::now() < NextDraw)
    return;
  NextDraw = Clock::now() + 100ms;
  Shown = true;
  errs() << format("\rreading %3d%%", int(std::min(Done, 1.0) * 100));
}

void tasktrail::clearProgress() {
  if (std::exchange(Shown, false))
    errs() << "\r            \r";
}
