// A job that gets stuck after the log is full still has its name and its stack.
// The rows of coroutines are used again, and running out of them is a problem.
// RUN: %build %s -O1 -o %t && %record --max-size=256k %t 1
// RUN: %places stuck %t.log | FileCheck %s --match-full-lines
// RUN: %rows summary %t.log "sorted(problems)" \
// RUN:   | FileCheck %s --check-prefix=FULL --implicit-check-not=table_full
// RUN: not tasktrail why late %t.log 2>&1 | grep "records of the job 'late' are lost"
// RUN: %record --max-size=256k %t 600
// RUN: %rows summary %t.log "sorted(problems)" \
// RUN:   | FileCheck %s --check-prefix=MANY

#include "Inputs/coroutines.h"
#include "Inputs/engine.h"
#include <cstdlib>

static Lazy inner() {
  co_await Suspends(); // at: inner
}
static Eager outer() {
  co_await inner(); // at: outer
}

// CHECK:      early suspended inner outer ?
// CHECK-NEXT: late suspended inner outer ?
// CHECK-NEXT: end
// FULL: size_limit
// MANY: coroutine_table_full
int main(int, char **Arguments) {
  app::request("early", [] { outer(); });
  for (int Index = 0; Index != 30000; ++Index)
    app::request("brief", [] { inner().Body.destroy(); });
  app::request("late", [&] {
    for (int Left = std::atoi(Arguments[1]); Left; --Left)
      outer();
  });
}
