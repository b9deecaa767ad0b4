// Stages merge across ranks by name, and show the skew between them. --rank
// picks one.
// RUN: %build %s -o %t
// RUN: %record -- sh -c 'RANK=1 %t && RANK=0 %t'
// RUN: tasktrail stages %t.log --sort stage --format=jsonl | FileCheck %s
// CHECK:      "stage":"all","spawned":200,"started":200,
// CHECK-NEXT: "stage":"one",{{.*}}"skew":2,"slowest_rank":1,"min_rank_run_ns":0,
// RUN: tasktrail stages %t.log --rank 0 | FileCheck %s --check-prefix=ZERO \
// RUN:   --implicit-check-not=SKEW --implicit-check-not=one
// ZERO: all 100 100

// The percentiles are within an eighth of those of the slices themselves.
// RUN: (tasktrail stages %t.log --rank 0 --format=jsonl; \
// RUN:  tasktrail tasks %t.log --rank 0 --format=jsonl --sort run --reverse) \
// RUN:   | python3 -c "import json, sys; stage, *tasks = map(json.loads, sys.stdin); \
// RUN:   assert all(abs(stage[f'p{n}_ns'] / tasks[n - 1]['run_ns'] - 1) < 0.13 for n in (50, 99)); \
// RUN:   assert stage['max_ns'] == tasks[-1]['run_ns']"

#include "Inputs/engine.h"

int main() {
  for (int I = 0; I != 100; ++I)
    app::runNow("all", [I] { app::burn(5 * I); });
  if (*getenv("RANK") == '1')
    app::runNow("one", [] {});
}
