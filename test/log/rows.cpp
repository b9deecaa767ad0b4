// What is open on a thread is in its rows. So after a kill, the tasks that were
// running are known, with their job, even if the log had long been full.
// RUN: %build -O1 %s -o %t
// RUN: %record --max-size=64K -- %t; test $? = 137
// RUN: %rows summary %t.log '[task["job"] for task in running]' | FileCheck %s
// RUN: %rows tasks %t.log '(stage, slices) if running and stage == "late" else None' \
// RUN:   | FileCheck %s --check-prefix=TASK
// CHECK: [None, 'early']
// TASK: late 1

#include "Inputs/pool.h"
#include <csignal>
#include <future>

int main() {
  std::promise<void> Queued;
  app::Pool Workers(1);
  Workers.post([&] {
    Queued.get_future().wait();
    for (int I = 0; I != 50000; ++I)
      app::runNow("filler", [] {});
  });
  app::request("early",
               [&] { Workers.submit("late", [] { raise(SIGKILL); }); });
  Queued.set_value();
}
