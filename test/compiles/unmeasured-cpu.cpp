// A compile that is too short to have its CPU time read has none.
// RUN: %build -O1 %s -o %t && %record %t
// RUN: %rows compiles %t.log \
// RUN:   'sorted({(r.wall_ns < 1000, r.cpu_ns is None) for r in rows if not 1000 <= r.wall_ns < 4000})' \
// RUN:   | FileCheck %s
// CHECK: [(False, False), (True, True)]
#include "Inputs/engine.h"
#include <tasktrail/annotations.h>

TASKTRAIL_COMPILE("engine: instant") static void nothing() {}

int main() {
  for (int I = 0; I != 100; ++I)
    nothing();
  app::compile("slow", 1000);
}
