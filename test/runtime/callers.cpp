// Callers are found without frame pointers, through a realigned stack and a
// signal frame; and by libgcc where libunwind cannot be loaded.
// RUN: %build -O2 -g -fomit-frame-pointer %s -o %t && %record --callers=8 %t
// RUN: %rows registry %t.log '[site["function"] for site in callers]' \
// RUN:   | FileCheck %s
// RUN: mkdir -p %t.lib && : > %t.lib/libunwind-$(uname -m).so.8
// RUN: %record --callers=8 -- env LD_LIBRARY_PATH=%t.lib %t
// RUN: %rows registry %t.log '[site["function"] for site in callers]' \
// RUN:   | FileCheck %s
// CHECK: ['realigned', 'onSignal', 'interrupted', 'main']

#include "Inputs/engine.h"
#include <csignal>

[[gnu::noinline]] static void adds() { app::addFunction("upper"); }

[[gnu::noinline]] static void realigned(int Size) {
  alignas(256) char Fixed[9000];
  asm volatile("" : : "r"(Fixed), "r"(__builtin_alloca(Size)));
  adds();
  asm volatile("");
}

static void onSignal(int Number) {
  realigned(Number);
  asm volatile("");
}

[[gnu::noinline]] static void interrupted() {
  std::raise(SIGUSR1);
  asm volatile("");
}

int main() {
  std::signal(SIGUSR1, onSignal);
  interrupted();
}
