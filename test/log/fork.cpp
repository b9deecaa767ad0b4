// A folder's processes are merged, with ids that differ. A child goes on in
// the job that forked it.
// RUN: %build %s -o %t && %record -- %t
// RUN: tasktrail registry %t.log --strict --format=csv | FileCheck %s
// CHECK:      note,parent,{{.*}},t1,before,
// CHECK-NEXT: note,inherited,{{.*}}",,before,
// CHECK-NEXT: note,child,{{.*}},t{{[0-9]+}}@2,after,

// A counter that only the later process keeps is a field of every row.
// RUN: tasktrail jobs %t.log --format=csv | FileCheck %s --check-prefix=JOBS
// JOBS:      ,rows,lower_bounds{{$}}
// JOBS-NEXT: ,before,{{.*}},0,[]{{$}}
// JOBS-NEXT: ,after,{{.*}},7,[]{{$}}

#include "Inputs/engine.h"
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

int main() {
  app::request("before", [] {
    app::note("parent");
    if (fork())
      return void(wait(nullptr));
    app::note("inherited");
    app::request("after", [] {
      app::note("child");
      tasktrail::count("rows", 7);
    });
  });
}
