// A compile outside any task is nobody's, even on a thread that has just run a
// job's task, and the parts still add up to the process's total.
// RUN: %build %s -o %t && %record %t
// RUN: %figures %t.log 'unattributed > 0' 'query.compile_count == 1' \
// RUN:   'query.compile_share == query.compile_ns / query.run_ns' \
// RUN:   | FileCheck %s
#include "Inputs/pool.h"

int main() {
  // CHECK: - expr start-up
  app::compile("start-up", 100);
  app::Pool Pool(1);
  app::request("query", [&] {
    // CHECK-NEXT: query expr followed
    Pool.submit("scan", [] { app::compile("followed", 100); });
    // CHECK-NEXT: - expr lost
    Pool.post([] { app::compile("lost", 100); });
  });
}
