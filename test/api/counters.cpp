// The program's counters add up per task and per job, and counting in a loop
// does not grow the log.
// RUN: %build %s -o %t && %record %t
// RUN: %rows jobs %t.log 'name, seen, balance' | FileCheck %s
// CHECK: query 200001 -5
// CHECK: other 1 0
// RUN: %rows tasks %t.log 'seen if stage == "scan" else None' \
// RUN:   | FileCheck %s --check-prefix=TASKS
// TASKS-COUNT-2: 100000
// RUN: test $(cat %t.log/*.ttlog | wc -c) -lt 20000
// RUN: %record --detail=count %t
// RUN: %rows jobs %t.log 'name, seen, balance' | FileCheck %s

#include "Inputs/pool.h"
#include <cassert>
#include <tasktrail/tasktrail.h>

int main() {
  tasktrail::Job Job("query");
  {
    app::Pool Workers(2);
    for (int Task = 0; Task != 2; ++Task)
      Workers.submit("scan", [] {
        for (int I = 0; I != 100000; ++I)
          tasktrail::count("seen");
      });
  }
  app::request("other", [] { tasktrail::count("seen"); });
  tasktrail::count("seen");
  tasktrail::count("balance", -5);
  assert(Job.counter("seen") == 200001 && Job.counter("balance") == -5);
  assert(Job.counter("never") == 0);
}
