// The function that is hottest over five callers heads the table beside the
// flame graph. Picking it highlights it under each caller, and gives its total.
// REQUIRES: chromium
// RUN: %build -g %s -o %t && %record --stages=work %t
// RUN: rm -rf %t.out && tasktrail report %t.log -o %t.out
// RUN: %browse %t.out '#profiles' text=.functions focus=.pick key=Enter text=.toolbar \
// RUN:   'eval=main.querySelectorAll(".flame .match").length' \
// RUN:   'eval=main.querySelector(".readout").getBoundingClientRect().bottom <= innerHeight' \
// RUN:   '#jobs/t1' text | FileCheck %s
// CHECK:      Function Self Share Total
// CHECK-EMPTY:
// CHECK-NEXT: shared
// CHECK-NOT:  std::__invoke
// CHECK:      Highlighted: {{.*}} ms in all, {{.*}} is its own
// CHECK-NEXT: 5
// CHECK-NEXT: True
// CHECK:      Stacks: {{[0-9]+}} samples
// CHECK:      shared

#include "Inputs/engine.h"

void shared() {
  long long End = app::nanoseconds(CLOCK_THREAD_CPUTIME_ID) + 40000000;
  while (app::nanoseconds(CLOCK_THREAD_CPUTIME_ID) < End)
    for (int I = 0; I != 100000; ++I)
      asm volatile("");
}

template <int> void caller() { shared(); }
/// Makes the graph taller than the screen.
void descend(int Depth) { Depth ? descend(Depth - 1) : caller<5>(); }

int main() {
  app::request("query", [] {
    app::runNow("work", [] {
      caller<1>();
      caller<2>();
      caller<3>();
      caller<4>();
      descend(40);
    });
  });
}
