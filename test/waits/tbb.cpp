// The tasks that a thread runs while it waits for oneTBB are not blocked time.
// REQUIRES: tbb
// RUN: %build %s -ltbb -o %t && %record %t
// RUN: %places wait %t.log | FileCheck %s --match-full-lines
// RUN: %figures %t.log "group.run_ns - group.blocked_ns > 20 * ms" \
// RUN:   "loop.run_ns - loop.blocked_ns > 20 * ms" "loop.state == 'done'"

#include "Inputs/engine.h"
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

// CHECK:      group wait
// CHECK-NEXT: loop loop
// CHECK-NEXT: end
int main() {
  app::request("group", [] {
    tbb::task_group Group;
    for (int Count = 0; Count != 4; ++Count)
      Group.run([] { app::burn(5100); });
    Group.wait(); // at: wait
  });
  app::request("loop", [] {
    tbb::parallel_for(0, 4, [](int) { app::burn(5100); }); // at: loop
  });
}
