// `jobs` chooses the tasks of those jobs, and together with `stages` only the
// tasks that meet both.
// RUN: %build %s -o %t && %record --jobs='2-3,etl*' %t
// RUN: %rows tasks %t.log '(job, stage) if profiled else None' \
// RUN:   | FileCheck %s --implicit-check-not='{{^[14] }}'
// CHECK: 2 accept
// CHECK-NEXT: 2 scan
// CHECK-NEXT: 2 join
// CHECK: 3 join
// CHECK: etl-daily join
// RUN: %record --jobs=4 --stages=join %t
// RUN: %rows tasks %t.log '[(r.job, r.stage) for r in rows if r.profiled]' \
// RUN:   | FileCheck %s --check-prefix=BOTH
// BOTH: [('4', 'join')]

#include "Inputs/engine.h"

int main() {
  app::runNow("accept", [] {
    for (const char *Name : {"1", "2", "3", "4", "etl-daily"})
      app::request(Name, [] {
        app::runNow("scan", [] {});
        app::runNow("join", [] {});
      });
  });
}
