// A task that runs inside a compile is left out of its wall and CPU time. Only
// the outermost compile of each task counts.
// RUN: %build %s -o %t && %record %t
// RUN: %rows compiles %t.log 'label, job, cpu_ns > 25 * ms' \
// RUN:   | FileCheck %s --implicit-check-not=inner
// CHECK-DAG: outer host False
// CHECK-DAG: stolen guest True
// RUN: %rows jobs %t.log 'all(row.compile_ns <= row.run_ns for row in rows), \
// RUN:   sum(row.compile_ns for row in rows) <= rows[0].wall_ns' \
// RUN:   | FileCheck %s --check-prefix=SUM
// SUM: True True

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  tasktrail::Job Host("host");
  tasktrail::CompileScope Outer("expr", "outer");
  app::compile("inner", 1000);
  app::request("guest", [] { app::compile("stolen", 30000); });
}
