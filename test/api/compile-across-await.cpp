// A compile that is open at a suspension ends there, and the log says so.
// RUN: %build %s -o %t && %record %t
// RUN: %rows compiles %t.log 'label, job, cpu_ns < 20 * ms' | FileCheck %s
// CHECK: cut query True
// CHECK-NOT: {{.}}
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=LOSS
// LOSS: {'compile_cut_at_suspension': 1}

#include "Inputs/hop.h"
#include <tasktrail/tasktrail.h>

int main() {
  app::Pool Workers(1);
  [](app::Pool &Target) -> app::Detached {
    tasktrail::Job Job("query");
    tasktrail::CompileScope Compiling("expr", "cut");
    co_await app::Hop(Target);
    app::burn(30000);
  }(Workers);
  app::burn(30000);
}
