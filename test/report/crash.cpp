// A killed run's report names the signal, counts a hung task's time up to the
// kill, and leads to each unfinished job with its async stack.
// REQUIRES: chromium
// RUN: %build %s -o %t && rm -rf %t.log %t.out
// RUN: not tasktrail run -o %t.log %t
// RUN: tasktrail report %t.log -o %t.out
// RUN: %browse %t.out text 'click=and 2 others' text click=doomed text '#jobs?q=dropped0' text \
// RUN:   '#compiles' text '#timeline?q=expr' text=.status '#stages' text | FileCheck %s
// CHECK: 1 process did not exit normally: pid {{[0-9]+}} was killed by signal 9 (Killed)
// CHECK: of job doomed, from {{.*}} had been running for {{([3-9][0-9][0-9] ms|[0-9.]+ s)}}
// CHECK: 5 unfinished jobs
// CHECK: Async stack
// CHECK: dropped0 t{{[0-9]+}} {{.*}} pending
// CHECK: doomed t{{[0-9]+}} {{.*}} running
// CHECK: compile expr at
// CHECK: Where it stopped
// CHECK: compile expr at
// CHECK: dropped0 t{{[0-9]+}}
// CHECK: 2 pending
// CHECK: (no label) expr doomed t{{[0-9]+}} {{.*}} running
// CHECK: 1 of {{[0-9]+}} spans in view match
// CHECK: Slices that were still open when the log ended may be missing here

#include "Inputs/pool.h"
#include <csignal>
#include <sys/time.h>

int main() {
  app::Pool Idle(0);
  for (int Job = 0; Job != 4; ++Job)
    app::request("dropped" + std::to_string(Job),
                 [&] { Idle.submit("never", [] {}); });
  signal(SIGPROF, [](int) { raise(SIGKILL); });
  app::request("doomed", [] {
    app::runNow("last", [] {
      itimerval Soon = {{}, {0, 350000}};
      setitimer(ITIMER_PROF, &Soon, nullptr);
      app::compile("endless", 100000000);
    });
  });
}
