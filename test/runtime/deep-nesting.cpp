// Slices nest as deep as the stack allows.
// RUN: %build %s -o %t && %record %t
// RUN: %rows tasks %t.log 'len(rows), sum(row.running for row in rows), \
// RUN:   all(b.parent == a.id for a, b in zip(rows, rows[1:])), \
// RUN:   sum(row.run_ns for row in rows) <= rows[0].wall_ns' | FileCheck %s
// CHECK: 3000 0 True True

#include "Inputs/engine.h"

static void descend(int Depth) {
  if (Depth)
    app::runNow("level", [=] { descend(Depth - 1); });
}

int main() { descend(3000); }
