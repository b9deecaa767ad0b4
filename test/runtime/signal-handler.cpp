// A hook in a signal handler may interrupt any other. It then records nothing
// and is counted, and the interrupted task is unharmed.
// RUN: %build -O1 %s -o %t && %record %t > %t.out
// RUN: %rows stages %t.log '(spawned, started) if stage == "loop" else None' \
// RUN:   | diff - %t.out
// RUN: %rows summary %t.log 'list(problems)' | FileCheck %s
// CHECK: ['hooks_skipped']

#include "Inputs/engine.h"
#include <csignal>
#include <cstdio>
#include <sys/time.h>

static volatile sig_atomic_t Signals;

int main() {
  std::signal(SIGALRM, [](int) {
    app::runNow("handler", [] { Signals = Signals + 1; });
  });
  itimerval Often = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &Often, nullptr);
  long Tasks = 0;
  while (Signals < 300)
    app::runNow("loop", [&] { ++Tasks; });
  std::signal(SIGALRM, SIG_IGN);
  std::printf("%ld %ld\n", Tasks, Tasks);
}
