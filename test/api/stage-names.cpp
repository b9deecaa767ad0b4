// A stage is the rule's, else the innermost Stage, else the parent's named one,
// else the spawn's file and line.
// RUN: %build %s -o %t && %record %t
// RUN: %rows tasks %t.log stage | FileCheck %s

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  // CHECK: {{^}}stage-names.cpp:[[@LINE+1]]
  app::runNow("", [] {
    // CHECK-NEXT: {{^}}stage-names.cpp:[[@LINE+1]]
    app::runNow(nullptr, [] {});
  });
  tasktrail::Stage Outer("outer");
  {
    tasktrail::Stage Inner("inner");
    // CHECK-NEXT: inner
    app::runNow("", [] {});
    // CHECK-NEXT: rule
    // CHECK-NEXT: rule
    app::runNow("rule", [] { app::runNow("", [] {}); });
  }
  // CHECK-NEXT: outer
  app::runNow("", [] {});
}
