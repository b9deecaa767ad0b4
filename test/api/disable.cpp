// disable() records nothing new until enable(), and what spans either is whole.
// RUN: %build %s -o %t && %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK-NOT: hidden
// CHECK: resumed query
// CHECK-NEXT: outside None
// RUN: %rows tasks %t.log 'stage, running, compile_count, compile_ns <= run_ns' \
// RUN:   | FileCheck %s --check-prefix=TASKS --implicit-check-not=hidden
// TASKS: engine.h:{{.*}} False 0 True
// TASKS: queued False 1 True

#include "Inputs/pool.h"
#include <future>
#include <tasktrail/tasktrail.h>

int main() {
  std::promise<void> Paused;
  {
    app::Pool Workers(1);
    Workers.post([&] { Paused.get_future().wait(); });
    app::request("query", [&] {
      Workers.submit("queued", [] {
        tasktrail::enable();
        app::note("resumed");
        app::compile("plan", 100);
      });
      tasktrail::disable();
      app::runNow("hidden", [] { app::note("hidden"); });
    });
    Paused.set_value();
  }
  app::note("outside");
}
