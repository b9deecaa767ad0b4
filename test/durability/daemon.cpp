// A daemon records into the folder that was named before it changed directory.
// What its parent held and never wrote is in the daemon's log.
// RUN: %build %s -o %t && mkdir -p %t.cwd && cd %t.cwd
// RUN: for start in run now; do rm -rf logs && \
// RUN:   TASKTRAIL_OPTIONS=dir=logs:start=$start %t 3>&1 | cat && \
// RUN:   %rows summary logs 'processes, registrations, jobs'; \
// RUN: done | FileCheck %s
// CHECK: 1 1 1
// CHECK-NEXT: 2 1 1

#include "Inputs/engine.h"
#include <unistd.h>

REGISTER_UDF(upper);

int main() {
  if (daemon(/*nochdir=*/0, /*noclose=*/0) != 0)
    return 1;
  app::request("served", [] {});
}
