// A program that blocks signals and waits for them gets each one that it is
// sent, with its sender, and no tick. It is sampled all the same.
// RUN: %build %s -o %t
// RUN: for sampler in auto timer; do for blocks in one all late; do \
// RUN:   %record --stages=work --sampler=$sampler %t $blocks && \
// RUN:   %rows summary %t.log 'samples > 1' || exit 1; \
// RUN: done; done | FileCheck %s
// CHECK-COUNT-6: True

#include "Inputs/spin.h"
#include <cassert>
#include <csignal>
#include <thread>
#include <unistd.h>

static sigset_t Awaited;

static void expect(int Number) {
  siginfo_t Info = {};
  timespec NoWait = {};
  assert(sigtimedwait(&Awaited, &Info, &NoWait) == Number);
  assert(Number < 0 || (Info.si_code == SI_USER && Info.si_pid == getpid()));
}

int main(int, char **Arguments) {
  std::string Blocks = Arguments[1];
  Blocks == "all" ? sigfillset(&Awaited) : sigaddset(&Awaited, SIGURG);
  app::runNow(Blocks == "late" ? "work" : "idle", [] {
    spin(30);
    pthread_sigmask(SIG_BLOCK, &Awaited, nullptr);
    spin(10);
  });
  expect(-1);
  for (int Number : {SIGURG, SIGBUS, SIGRTMAX - 2, SIGRTMAX - 3}) {
    if (!sigismember(&Awaited, Number))
      continue;
    std::thread([=] {
      app::runNow("work", [=] {
        spin(30);
        kill(getpid(), Number);
        spin(2);
      });
    }).join();
    expect(Number);
    expect(-1);
  }
}
