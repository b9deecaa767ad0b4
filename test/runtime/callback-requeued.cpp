// A callback that a library queues again keeps its one thunk and its job, both
// after it has run and when it is only moved.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/callbacks.yaml %s -o %t
// RUN: %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK: last first
// CHECK-NEXT: last second
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=LOSS
// LOSS: {}

#include "Inputs/callbacks.h"
#include "Inputs/engine.h"
#include <cassert>
#include <utility>

static long work(int Round, void *Data) {
  assert(!Data);
  if (Round == 999)
    app::note("last");
  return 0;
}

int main() {
  for (const char *Job : {"first", "second"})
    app::request(Job, [] { deferOpaque(work, nullptr); });
  for (int Round = 0; Round != 1000; ++Round)
    for (Pending Call : std::exchange(Queue, {})) {
      if (Round % 2)
        Call.Function(Round, Call.Data);
      defer(Call.Function, Call.Data);
      assert(Queue.back().Function == Call.Function &&
             Queue.back().Data == Call.Data);
    }
}
