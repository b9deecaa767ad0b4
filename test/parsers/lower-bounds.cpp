// Where tasks are only counted, the figures of a job that lack them are marked.
// RUN: %build %s -o %t && %record --detail=count %t
// RUN: tasktrail jobs --strict %t.log 2> %t.err | FileCheck %s
// CHECK: query ≥ {{[0-9.]+ .?s}} ≥ {{[0-9.]+ .?s}} 0 ns
// RUN: grep 'lower bounds.*\[tasks_only_counted\]' %t.err
// RUN: %rows jobs %t.log 'lower_bounds' | grep "'tasks', 'wall_ns', 'run_ns'"
// RUN: tasktrail export --to=perfetto -o %t.json %t.log 2>&1 | grep 'lower bounds'
// RUN: tasktrail stages %t.log 2>&1 | not grep 'warning\|≥'

// Nothing is marked if every task is logged, or if there are only jobs.
// RUN: %record %t && tasktrail jobs %t.log 2>&1 | not grep 'warning\|≥'
// RUN: %record --detail=count %t alone
// RUN: tasktrail jobs %t.log 2>&1 | not grep 'warning\|≥'
#include "Inputs/engine.h"

int main(int Count, char **) {
  app::request("query", [&] {
    if (Count == 1)
      app::runNow("scan", [] { app::burn(1000); });
  });
}
