// At detail=count the totals are exact, and jobs and compiles are still logged.
// RUN: %build %s -o %t && %record --detail=count %t
// RUN: %rows stages %t.log \
// RUN:   '(spawned, started, 0 < compile_ns <= run_ns) if stage == "scan" else None' \
// RUN:   | FileCheck %s
// CHECK: 3001 3001 True
// RUN: %rows tasks %t.log job | FileCheck %s --check-prefix=TASKS
// TASKS: query
// TASKS-NOT: {{.}}
// RUN: %rows compiles %t.log 'label, job, task' \
// RUN:   | FileCheck %s --check-prefix=COMPILE
// COMPILE: plan query None

#include "Inputs/pool.h"

int main() {
  app::Pool Workers(3);
  app::request("query", [&] {
    for (int I = 0; I != 3000; ++I)
      Workers.submit("scan", [] {});
    Workers.submit("scan", [] { app::compile("plan", 100); });
  });
}
