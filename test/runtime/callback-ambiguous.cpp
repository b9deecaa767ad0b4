// A callback's data reaches the library unchanged. Calls that are then alike run
// in no job and are counted, and once they have run the pair is good again.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/callbacks.yaml %s -o %t
// RUN: %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK-COUNT-3: ran None
// CHECK-NEXT: ran alone
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=LOSS
// LOSS: {'ambiguous_callbacks': 3}

#include "Inputs/callbacks.h"
#include "Inputs/engine.h"
#include <cassert>

static int Connection;

static long work(int, void *) {
  app::note("ran");
  return 0;
}

static void drain() {
  for (Pending Call : Queue) {
    assert(Call.Data == &Connection && Call.Function == Queue[0].Function);
    app::request("bystander", [&] { Call.Function(0, Call.Data); });
  }
  Queue.clear();
}

int main() {
  for (const char *Job : {"first", "second", "third"})
    app::request(Job, [] { defer(work, &Connection); });
  drain();
  app::request("alone", [] { defer(work, &Connection); });
  drain();
}
