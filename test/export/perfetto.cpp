// A flow leads from inside the spawning slice to the task's first slice.
// RUN: %build %s -o %t && %record %t
// RUN: tasktrail export %t.log --to=perfetto -o %t.json
// RUN: python3 %S/Inputs/flows.py < %t.json | FileCheck %s
// CHECK-DAG: spawn -> loose
// CHECK-DAG: query -> outer
// CHECK-DAG: outer -> inner

// RUN: FileCheck %s --check-prefix=COMPILE < %t.json
// COMPILE: "ph":"X","cat":"compile","name":"compile plan",{{.*}}"job":"query"

#include "Inputs/pool.h"

int main() {
  app::Pool Pool(2);
  Pool.submit("loose", [] {});
  app::request("query", [&] {
    app::compile("ended before the spawn", 100);
    Pool.submit("outer", [] {
      app::runNow("inner", [] { app::compile("plan", 100); });
    });
  });
}
