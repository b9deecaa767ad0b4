// An exception passes through a callback's thunk, and ends its slice.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/callbacks.yaml %s -o %t
// RUN: %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK: unwinding query
// CHECK-NEXT: caught None

#include "Inputs/callbacks.h"
#include "Inputs/engine.h"

static long fail(int, void *) {
  struct Guard {
    ~Guard() { app::note("unwinding"); }
  } Local;
  throw 1;
}

int main() {
  app::request("query", [] { defer(fail, nullptr); });
  try {
    Queue[0].Function(0, Queue[0].Data);
  } catch (int) {
    app::note("caught");
  }
}
