// A program that blocks the sampler's real-time signal and then calls exec
// leaves no tick to kill the next one.
// RUN: %build %s -o %t
// RUN: %record --stages=work %t | FileCheck %s
// CHECK: alive

#include "Inputs/engine.h"
#include <csignal>
#include <cstdio>
#include <unistd.h>

int main(int Count, char **Words) {
  sigset_t All;
  sigfillset(&All);
  if (Count > 1) {
    pthread_sigmask(SIG_UNBLOCK, &All, nullptr);
    return std::puts("alive") < 0;
  }
  std::signal(SIGURG, SIG_IGN);
  app::runNow("work", [&] {
    pthread_sigmask(SIG_BLOCK, &All, nullptr);
    app::burn(30000);
    execl(Words[0], Words[0], "again", nullptr);
  });
}
