// Under opaque-data, callbacks with one function and one pointer each keep their
// own job, however often they run, unless the pointer has no spare bits.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/callbacks.yaml %s -o %t
// RUN: %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK: 0 first
// CHECK-NEXT: -1 None
// CHECK-NEXT: 0 second
// CHECK-NEXT: -1 None
// CHECK-NEXT: 0 first
// CHECK-NEXT: -1 None
// CHECK-NEXT: 0 second
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=LOSS
// LOSS: {'ambiguous_callbacks': 4}

#include "Inputs/callbacks.h"
#include "Inputs/engine.h"

static long work(int Round, void *Data) {
  app::note(std::to_string(reinterpret_cast<long>(Data)));
  return Round;
}

int main() {
  for (const char *Job : {"first", "second"})
    app::request(Job, [] {
      deferOpaque(work, nullptr);
      deferOpaque(work, reinterpret_cast<void *>(-1));
    });
  for (int Round : {7, 8})
    for (Pending Call : Queue)
      if (Call.Function(Round, Call.Data) != Round)
        return 1;
}
