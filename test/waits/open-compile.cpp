// A compile that a kill interrupts is its task's and job's compile time, less the
// tasks that ran inside it, and is on the job's critical path.
// RUN: %build %s -o %t
// RUN: %record -- %t; test $? = 137
// RUN: %rows compiles %t.log "job, label, running, running and wall_ns >= 50e6" > %t.txt
// RUN: %rows compiles %t.log --job=stuck "'compile', wall_ns" >> %t.txt
// RUN: %rows jobs %t.log --job=stuck "'job', compile_ns, compile_count" >> %t.txt
// RUN: %rows jobs %t.log --follow --job=stuck "'followed', compile_ns" >> %t.txt
// RUN: %rows compiles %t.log --follow --job=stuck "'followed', wall_ns, running" >> %t.txt
// RUN: %rows tasks %t.log --job=stuck "compile_count, 0 < compile_ns < run_ns" >> %t.txt
// RUN: tasktrail why stuck %t.log --format=csv | grep -c '^compile,' >> %t.txt
// RUN: tasktrail compiles %t.log >> %t.txt
// RUN: FileCheck %s < %t.txt
// CHECK:      whole first False False
// CHECK-NEXT: stuck None True True
// CHECK-NEXT: compile [[NS:[0-9]+]]
// CHECK-NEXT: job [[NS]] 1
// CHECK-NEXT: followed [[NS]]
// CHECK-NEXT: followed [[NS]] True
// CHECK-NEXT: 1 True
// CHECK-NEXT: 0 False
// CHECK-NEXT: 0 False
// CHECK-NEXT: {{^[1-9]}}
// CHECK:      stuck {{.*}} running

#include "Inputs/engine.h"
#include <csignal>
#include <tasktrail/tasktrail.h>

int main() {
  app::request("whole",
               [] { tasktrail::CompileScope Compile("expr", "first"); });
  app::request("stuck", [] {
    app::burn(100);
    tasktrail::CompileScope Compile("expr", "second");
    app::burn(50000);
    app::runNow("ended", [] { app::burn(20000); });
    app::runNow("open", [] {
      app::burn(20000);
      raise(SIGKILL);
    });
  });
}
