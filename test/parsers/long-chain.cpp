// `tree` shows the task that was asked for, however long the chain above it.
// RUN: %build %s -o %t && %record -- %t
// RUN: tasktrail tree r150 %t.log | FileCheck %s
// CHECK:      TASK
// CHECK-NEXT: r0
// CHECK-NEXT: r1
// CHECK-NEXT: ... 139 more
// CHECK-NEXT: r141
// CHECK:      r149
// CHECK-NEXT: {{^}}> {{.*}} r150
// CHECK-NEXT: r151
// RUN: for flags in --top=1 --top=2 --top=11 '--top=1 --sort=id' --top=0; do \
// RUN:   tasktrail tree r150 %t.log $flags | grep '^> .* r150' || exit 1; done

// Scripts get the whole chain, unless --top leaves no room for it.
// RUN: %rows tree r150 %t.log 'rows[0].depth, len(rows)' | grep -x -- '-150 200'
// RUN: %rows tree r150 %t.log --top=3 depth | xargs | grep -x -- '-2 -1 0'

#include "Inputs/engine.h"

static void serve(int Turn) {
  if (Turn != 200)
    app::request("r" + std::to_string(Turn), [&] { serve(Turn + 1); });
}

int main() { serve(0); }
