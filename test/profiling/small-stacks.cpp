// A sample takes nothing from the stack that it interrupts, and little from a
// signal stack of the program's. One that is too small even so gets no samples.
// RUN: %build %s -o %t
// RUN: for size in 0 8192 2048; do \
// RUN:   %record --stages=work %t $size 2> %t.err && \
// RUN:   %rows summary %t.log 'samples > 3, list(problems)' || exit 1; \
// RUN: done | FileCheck %s
// CHECK: True []
// CHECK-NEXT: True []
// CHECK-NEXT: False ['samples_lost']
// RUN: grep 'signal stack is too small' %t.err

#include "Inputs/engine.h"
#include <algorithm>
#include <cassert>
#include <csignal>
#include <cstdlib>
#include <sys/auxv.h>
#include <ucontext.h>

static char Fiber[1 << 16], Signals[1 << 16];

static size_t usedOf(const char (&Stack)[1 << 16]) {
  return std::end(Stack) -
         std::find_if(Stack, std::end(Stack), [](char Byte) { return Byte; });
}

static void busy() {
  for (long I = 0; I != 100000000; ++I)
    asm volatile("");
}

// Through a pointer, so that no hook runs on the fiber.
static auto *volatile Swap = swapcontext;
static auto *volatile Make = makecontext;

int main(int, char **Arguments) {
  size_t Size = std::atoi(Arguments[1]);
  stack_t Own = {std::end(Signals) - Size, 0, Size};
  assert(!Size || sigaltstack(&Own, nullptr) == 0);
  app::runNow("work", [] {
    ucontext_t Back, Small;
    getcontext(&Small);
    Small.uc_stack = {Fiber, 0, sizeof(Fiber)};
    Small.uc_link = &Back;
    Make(&Small, busy, 0);
    Swap(&Back, &Small);
  });
  assert(usedOf(Fiber) < 256);
  assert(usedOf(Signals) < getauxval(AT_MINSIGSTKSZ) + 512);
}
