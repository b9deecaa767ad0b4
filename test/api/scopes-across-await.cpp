// A Job and a Stage held across co_await go with the coroutine, and end with
// their scopes, on whatever thread that is.
// RUN: %build %s -o %t && %record %t
// RUN: %rows registry %t.log 'key, job' | sort | FileCheck %s
// CHECK: 1 resumed inner
// CHECK-NEXT: 2 closed outer
// CHECK-NEXT: 3 resumed again outer
// CHECK-NEXT: 4 caller outer
// RUN: %rows tasks %t.log '[row.job for row in rows if row.stage == "join"]' \
// RUN:   | FileCheck %s --check-prefix=STAGE
// STAGE: ['inner']

#include "Inputs/hop.h"
#include <latch>
#include <tasktrail/tasktrail.h>

static app::Detached query(app::Pool &Workers, std::latch &Done) {
  {
    tasktrail::Job Job("inner");
    {
      tasktrail::Stage Stage("join");
      co_await app::Hop(Workers);
      app::note("1 resumed");
      app::runNow("", [] {});
    }
    app::runNow("", [] {});
  }
  app::note("2 closed");
  co_await app::Hop(Workers);
  app::note("3 resumed again");
  Done.count_down();
}

int main() {
  std::latch Done(1);
  app::Pool Workers(2);
  app::request("outer", [&] {
    query(Workers, Done);
    app::note("4 caller");
    app::runNow("", [] {});
  });
  Done.wait();
}
