// A resumption names its co_await, and the task that resumed it. A job that is
// still suspended lasts to the end of the log, and a forked child that destroys
// its copy of the coroutine changes nothing in the parent's log.
// RUN: %build %s -o %t && %record %t
// RUN: %places suspension %t.log | FileCheck %s --match-full-lines
// RUN: tasktrail export %t.log --to=jsonl -o - | grep '"kind":"suspension"' \
// RUN:   | FileCheck %s --check-prefix=BY
// RUN: %rows jobs %t.log "name, state, wall_ns > 20 * ms, start_ns > 0" \
// RUN:   | FileCheck %s --check-prefix=JOBS

#include "Inputs/coroutines.h"
#include "Inputs/engine.h"
#include <sys/wait.h>
#include <unistd.h>

static Lazy steps() {  // at: start
  co_await Suspends(); // at: first
  co_await Suspends(); // at: second
  co_await Suspends();
}

// CHECK:      sleeper start
// CHECK-NEXT: sleeper first
// CHECK-NEXT: sleeper second
// The child's log has the destruction, which is at no co_await.
// CHECK-NEXT: sleeper ?
// CHECK-NEXT: end
// BY:      "resumer":null
// BY-NEXT: "resumer":"t2"
// BY-NEXT: "resumer":null
// JOBS:      sleeper suspended True True
// JOBS-NEXT: waker done
int main() {
  std::coroutine_handle<> Body;
  app::request("sleeper", [&] { Body = steps().Body; });
  Body.resume();
  app::request("waker", [&] { Body.resume(); });
  Body.resume();
  if (!fork()) {
    Body.destroy();
    _exit(0);
  }
  wait(nullptr);
  usleep(25000);
}
