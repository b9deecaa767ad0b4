// Nothing touches the disk until a run starts; then all that was held goes out
// in a few system calls. A process that never runs anything says so.
// REQUIRES: strace
// RUN: %build -O1 %s -o %t && rm -rf %t.log
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log/a/b %t none 2>&1 | FileCheck %s
// CHECK: tasktrail: no task ran, so no log was written
// CHECK-NOT: tasktrail
// RUN: not test -e %t.log

// RUN: strace -f -y -o %t.calls -E TASKTRAIL_OPTIONS=dir=%t.log %t task
// RUN: test $(grep -c %t.log %t.calls) -le 40
// RUN: %rows summary %t.log 'registrations, problems' \
// RUN:   | FileCheck %s --check-prefix=ALL
// ALL: 200000 {}

// RUN: for cause in compile duplicate start; do rm -rf %t.log && \
// RUN:   TASKTRAIL_OPTIONS=dir=%t.log %t $cause && test -d %t.log || exit 1; done

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main(int, char **Arguments) {
  std::string Cause = Arguments[1];
  for (int I = 0; I != (Cause == "task" ? 200000 : 10); ++I)
    app::addFunction("function" + std::to_string(I));
  if (Cause == "task") {
    app::runNow("scan", [] {});
    return 0;
  }
  app::note("allowed"), app::note("allowed");
  app::dropFunction("function1"), app::addFunction("function1");
  if (Cause == "compile")
    app::compile("plan", 1);
  if (Cause == "duplicate")
    app::addFunction("function2");
  if (Cause == "start")
    tasktrail::start();
}
