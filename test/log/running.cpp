// After a kill, the summary names the tasks that were running. Their open
// slices count up to the last time in the log, and cover their compiles.
// RUN: %build %s -o %t
// RUN: %record -- %t; test $? = 137
// RUN: tasktrail summary %t.log | FileCheck %s
// RUN: tasktrail tasks %t.log --format=jsonl | python3 -c "import json, sys; \
// RUN:   job, done, last = map(json.loads, sys.stdin); \
// RUN:   assert [t['running'] for t in (job, done, last)] == [True, False, True]; \
// RUN:   assert last['run_ns'] >= last['compile_ns'] > 1e6; \
// RUN:   assert 0 <= job['wall_ns'] - sum(t['run_ns'] for t in (job, done, last)) - job['queue_ns'] < 9"

#include "Inputs/engine.h"
#include <csignal>

// CHECK:      unclean_exit 1 {{.*}} was ended by signal 9
// CHECK:      Tasks that were running when the log ended:
// CHECK-NEXT: ID JOB STAGE
int main() {
  // CHECK-NEXT: t1 q1 {{.*}} in app::request
  app::request("q1", [] {
    app::runNow("done", [] { app::burn(100); });
    // CHECK-NEXT: t3 q1 last {{.*}}running.cpp:[[@LINE+1]]
    app::runNow("last", [] {
      app::compile("a+b", 2000);
      raise(SIGKILL);
    });
  });
}
