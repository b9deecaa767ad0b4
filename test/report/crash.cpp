// The first screen tells of a killed process, and of what it was running.
// RUN: %build %s -o %t && rm -rf %t.log %t.out
// RUN: not tasktrail run -o %t.log %t
// RUN: tasktrail report %t.log -o %t.out
// RUN: FileCheck %s < %t.out/index.html
// CHECK: "text":"1 process did not exit normally
// CHECK-SAME: of job doomed, from {{[^"]*}}crash.cpp:[[@LINE+6]]

#include "Inputs/engine.h"
#include <csignal>

int main() {
  app::request("doomed", [] { app::runNow("last", [] { raise(SIGKILL); }); });
}
