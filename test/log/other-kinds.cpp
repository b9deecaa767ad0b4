// A kind of record that the reader has no type for is exported by its declared
// fields, with its task and job. The pauses of disable() are such a kind.
// RUN: %build %s -o %t && %record -- %t
// RUN: tasktrail export %t.log --to=jsonl --strict | grep '"other"' | FileCheck %s
// CHECK:      "job":"q1",{{.*}}"name":"pause","data":{{.*}}paused{{.*}}true
// CHECK-NEXT: "job":"q1",{{.*}}"name":"pause","data":{{.*}}paused{{.*}}false
// CHECK-NOT: other

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  app::request("q1", [] {
    tasktrail::disable();
    tasktrail::disable();
    tasktrail::enable();
    tasktrail::enable();
  });
}
