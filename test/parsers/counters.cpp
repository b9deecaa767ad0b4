// Counters are fields of jobs and tasks. They never hide a built-in field, and
// a job has those of tasks that were only counted.
// RUN: %build %s -o %t && %record -- %t
// RUN: tasktrail tasks %t.log --format=jsonl | FileCheck %s --check-prefix=TASK
// TASK:      "rows":-1,"count_pid":0,
// TASK-NEXT: "rows":5,"count_pid":2,
// RUN: tasktrail jobs %t.log --format=jsonl | FileCheck %s
// RUN: %record --detail=count -- %t
// RUN: tasktrail jobs %t.log --format=jsonl | FileCheck %s
// CHECK: "name":"q1",{{.*}}"rows":4,"count_pid":2,"c0":1,
// CHECK-SAME: "c253":1,"other_counters":{"c254":1,"c255":1},

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  app::request("q1", [] {
    tasktrail::count("rows", -1);
    app::runNow("scan", [] {
      tasktrail::count("rows", 5);
      tasktrail::count("pid", 2);
      for (int I = 0; I != 256; ++I)
        tasktrail::count("c" + std::to_string(I), 1);
    });
  });
}
