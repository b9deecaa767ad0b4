// A second signal kills, in case the output is blocked.

#include "cli/StopSignals.h"
#include "llvm/Support/Signals.h"
#include <csignal>

static volatile sig_atomic_t Asked = 0;

void tasktrail::catchStopSignals() {
  constexpr int Signals[] = {SIGINT, SIGTERM, SIGHUP};
  struct sigaction Actions[std::size(Signals)];
  for (size_t Index = 0; Index != std::size(Signals); ++Index)
    sigaction(Signals[Index], nullptr, &Actions[Index]);
  // LLVM installs its handlers once, and would do so with a temporary file.
  llvm::sys::SetInterruptFunction(nullptr);
  for (size_t Index = 0; Index != std::size(Signals); ++Index) {
    struct sigaction &Action = Actions[Index];
    if (Action.sa_handler != SIG_IGN) {
      Action.sa_handler = [](int) { Asked = 1; };
      Action.sa_flags = SA_RESETHAND;
    }
    sigaction(Signals[Index], &Action, nullptr);
  }
}

bool tasktrail::isStopAsked() { return Asked; }
