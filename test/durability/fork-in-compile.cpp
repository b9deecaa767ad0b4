// A compile that is open at a fork is the parent's alone. The child's own
// compiles and samples go to its own log.
// RUN: %build %s -o %t && %record --task-limit=1 %t
// RUN: %rows compiles %t.log label | sort | FileCheck %s
// CHECK: child
// CHECK-NEXT: spans the fork
// CHECK-NOT: {{.}}
// RUN: %rows stages %t.log '(profiled, compile_ns <= run_ns) if stage == "work" else None' \
// RUN:   | FileCheck %s --check-prefix=STAGE
// STAGE: 2 True
// RUN: %rows summary %t.log 'processes, samples > 3, problems' \
// RUN:   | FileCheck %s --check-prefix=SUMMARY
// SUMMARY: 2 True {}

#include "Inputs/engine.h"
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

int main() {
  app::runNow("work", [] {
    tasktrail::CompileScope Compiling("expr", "spans the fork");
    if (fork()) {
      wait(nullptr);
      return;
    }
    app::runNow("work", [] { app::compile("child", 60000); });
  });
}
