// `seconds` chooses by when a task is spawned, not by when it runs.
// RUN: %build %s -o %t && %record --start=run --seconds=0.3-1000 %t
// RUN: %rows stages %t.log 'stage, profiled' | sort | FileCheck %s
// CHECK: early 0
// CHECK-NEXT: late 1

#include "Inputs/engine.h"
#include <functional>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

int main() {
  // The run, and so its seconds, begin only with its first task.
  usleep(300000);
  app::runNow("early", [] { usleep(310000); });
  app::runNow("late", [] {});
}
