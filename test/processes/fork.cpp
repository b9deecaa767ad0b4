// A child that a job forks goes on with that job, and so does its own child,
// whether it ends by exit or by _exit.
// RUN: %build %s -o %t && %record %t
// RUN: %rows jobs %t.log 'name, state, tasks, compile_count, pages, \
// RUN:   compile_ns >= 30 * ms' | FileCheck %s --check-prefix=JOBS
// JOBS:      before done 1 0 0 False
// JOBS-NEXT: query done 4 3 5 True
// JOBS-NEXT: nested done 1 0 0 False
// JOBS-NOT:  {{.}}
// RUN: tasktrail stuck %t.log --older-than=0s

// A selection keeps the job's work in every process.
// RUN: %rows compiles %t.log --job=query 'label, job' | FileCheck %s
// CHECK:      child query
// CHECK-NEXT: task query
// CHECK-NEXT: grandchild query
// RUN: %rows compiles %t.log --slower-than=25ms --job=q\* 'label, job' | FileCheck %s
// RUN: %rows events %t.log 'job' | FileCheck %s --check-prefix=EVENT
// EVENT: query

// RUN: %rows tree query %t.log 'id, parent, job, stage' \
// RUN:   | FileCheck %s --check-prefix=TREE
// TREE:      [[JOB:t[0-9]+]] None query
// TREE-NEXT: [[JOB]]@2 [[JOB]] query (forked)
// TREE-NEXT: {{t[0-9]+}}@2 [[JOB]]@2 query scan
// TREE-NEXT: [[JOB]]@3 [[JOB]] query (forked)
// TREE-NEXT: {{t[0-9]+}}@3 [[JOB]]@3 nested

// The path leads from the parent's wait into the children.
// RUN: %rows why query %t.log 'what if kind == "compile" else None' \
// RUN:   | FileCheck %s --check-prefix=WHY
// WHY:      expr child
// WHY-NEXT: expr task
// WHY-NEXT: expr grandchild

// Read alone, a child's log has no job to give.
// RUN: for file in %t.log/*.ttlog; do %rows compiles $file '"in", job'; done \
// RUN:   | FileCheck %s --check-prefix=ALONE
// ALONE-COUNT-3: in None

#include "Inputs/engine.h"
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

template <class Function> static void inChild(Function Work) {
  if (!fork())
    Work();
  wait(nullptr);
}

int main() {
  app::request("before", [] {});
  app::request("query", [] {
    tasktrail::count("pages", 2);
    inChild([] {
      app::compile("child", 10000);
      app::runNow("scan", [] { app::compile("task", 10000); });
      tasktrail::count("pages", 3);
      inChild([] {
        app::compile("grandchild", 10000);
        app::request("nested", [] {});
        _exit(0);
      });
      std::exit(0);
    });
    inChild([] {
      tasktrail::event("done", "");
      std::exit(0);
    });
  });
}
