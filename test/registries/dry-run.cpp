// A dry run writes what was registered before main, and does not run main.
// RUN: %build %s -o %t && %record --dry-run %t | count 0
// RUN: %rows registry %t.log key | FileCheck %s
// CHECK:     early
// CHECK-NOT: late

#include "Inputs/engine.h"
#include <cstdio>

REGISTER_UDF(early);

int main() {
  std::puts("main ran");
  app::addFunction("late");
  return 3;
}
