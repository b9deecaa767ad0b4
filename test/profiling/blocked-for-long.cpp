// A thread that is sampled with a real-time signal gets samples for as long as
// it runs. If it then blocks the signal, ticks do not fill the signal queue.
// REQUIRES: perf
// RUN: %build %s -o %t && ulimit -i 1000
// RUN: %record --stages=work --sampler=perf --sample-hz=20000 %t
// RUN: %rows summary %t.log 'samples > 300, problems' | FileCheck %s
// CHECK: True {'samples_lost': 1}

#include "Inputs/engine.h"
#include <csignal>

int main() {
  std::signal(SIGURG, SIG_IGN);
  app::runNow("work", [] {
    app::burn(100000);
    sigset_t All;
    sigfillset(&All);
    sigdelset(&All, SIGIO);
    pthread_sigmask(SIG_BLOCK, &All, nullptr);
    app::burn(200000);
  });
}
