// Sampling leaves the program's handlers alone, whether they come before it or
// after, and never interrupts a system call.
// RUN: %build %s -o %t
// RUN: for sampler in auto timer; do for when in before after; do \
// RUN:   %record --stages=work --sampler=$sampler %t $when && \
// RUN:   %rows summary %t.log 'samples > 3'; \
// RUN: done; done | FileCheck %s
// CHECK-COUNT-4: True

#include "Inputs/engine.h"
#include "Inputs/spin.h"
#include <cassert>
#include <csignal>
#include <poll.h>

static volatile sig_atomic_t Received;
static void onSignal(int) { Received = Received + 1; }

static void install() {
  for (int Number : {SIGURG, SIGPROF, SIGALRM, SIGVTALRM, SIGIO, SIGRTMIN})
    std::signal(Number, onSignal);
}

static void work() {
  // A timer seldom catches a thread that keeps going to sleep.
  spin(40);
  for (int I = 0; I != 300; ++I) {
    app::burn(200);
    timespec Brief = {0, 1000};
    assert(ppoll(nullptr, 0, &Brief, nullptr) == 0);
  }
}

int main(int, char **Arguments) {
  if (Arguments[1] == std::string("after"))
    app::runNow("work", [] { work(); });
  install();
  app::runNow("work", [] {
    // A tick may have come before this task let the sampler look again.
    Received = 0;
    work();
  });
  assert(Received == 0 && std::signal(SIGURG, SIG_DFL) == onSignal);
}
