// Stages past the limit are summed under one name, and a selected stage keeps
// its own even if it comes last.
// RUN: %build -O1 %s -o %t && %record --stages=wanted %t
// RUN: %rows stages %t.log 'len(rows) < 4096, sum(r.started for r in rows), \
// RUN:   [(r.stage, r.profiled) for r in rows if not r.stage.isdigit()]' \
// RUN:   | FileCheck %s
// CHECK: True 10001
// CHECK-DAG: ('(other stages)', 0)
// CHECK-DAG: ('wanted', 1)
// RUN: %rows summary %t.log 'list(problems)' | FileCheck %s --check-prefix=LOSS
// LOSS: ['too_many_stages']

#include "Inputs/engine.h"

int main() {
  for (int I = 0; I != 10000; ++I)
    app::runNow(std::to_string(I).c_str(), [] {});
  app::runNow("wanted", [] {});
}
