// A profiled task has its own CPU time, switches and faults, without those of a
// task that ran inside it.
// RUN: %build %s -o %t && %record --stages=works,hosts %t
// RUN: %rows tasks %t.log 'stage, cpu_ns >= 30 * ms, cpu_ns < 15 * ms, \
// RUN:   voluntary_switches >= 20, minor_faults >= 500' | FileCheck %s
// CHECK: works True False True True
// CHECK-NEXT: hosts False True False False

#include "Inputs/engine.h"
#include <sys/mman.h>
#include <unistd.h>

static void work() {
  app::burn(30000);
  for (int I = 0; I != 30; ++I)
    usleep(500);
  for (int I = 0; I != 500; ++I)
    *static_cast<char *>(
        mmap(nullptr, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

int main() {
  app::runNow("works", [] { work(); });
  app::runNow("hosts", [] { app::runNow("unselected", [] { work(); }); });
}
