// A task that takes its stage from its parent is profiled exactly when the
// parent is, and does not use up the limit.
// RUN: %build %s -o %t && %record --stages=join --task-limit=2 %t
// RUN: %rows stages %t.log 'stage, started, profiled' | sort | FileCheck %s
// CHECK: join 20 8
// CHECK-NEXT: own 5 0

#include "Inputs/engine.h"

int main() {
  for (int Parent = 0; Parent != 5; ++Parent)
    app::runNow("join", [] {
      for (int Child = 0; Child != 3; ++Child)
        app::runNow("", [] {});
      app::runNow("own", [] {});
    });
}
