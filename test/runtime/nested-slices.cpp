// A task is not charged for the tasks that run inside it, on either clock. The
// program measures the inner and the whole time, which bound the log's figures.
// RUN: %build %s -o %t
// RUN: for clock in auto monotonic; do \
// RUN:   %record --clock=$clock %t > %t.out && read inner whole < %t.out && \
// RUN:   %rows tasks %t.log "rows[1].run_ns >= $inner * 0.99, \
// RUN:     rows[0].run_ns >= 4.9 * ms, \
// RUN:     rows[0].run_ns + rows[1].run_ns <= $whole * 1.01"; \
// RUN: done | FileCheck %s
// CHECK-COUNT-2: True True True

#include "Inputs/engine.h"
#include <cstdio>

int main() {
  long long Start = app::nanoseconds();
  long long Inner = 0;
  app::runNow("outer", [&] {
    app::burn(5000);
    app::runNow("inner", [&] {
      Inner = -app::nanoseconds();
      app::burn(30000);
      Inner += app::nanoseconds();
    });
  });
  std::printf("%lld %lld\n", Inner, app::nanoseconds() - Start);
}
