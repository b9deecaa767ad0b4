// Taskflow's waits are at the caller's line, and the nodes that a worker runs
// while it joins a subflow are not blocked time.
// REQUIRES: taskflow
// RUN: %build %s -o %t && %record %t
// RUN: %places wait %t.log | FileCheck %s --match-full-lines
// RUN: %figures %t.log "subflow.run_ns - subflow.blocked_ns > 50 * ms"

#include "Inputs/engine.h"
#include <poll.h>
#include <taskflow/taskflow.hpp>

static void work() { poll(nullptr, 0, 60); }

// CHECK-DAG: all everything
// CHECK-DAG: corun corun
// CHECK-DAG: subflow future
// CHECK-DAG: subflow join
int main() {
  tf::Executor Executor(1);
  app::request("all", [&] {
    Executor.silent_async([] { work(); });
    Executor.wait_for_all(); // at: everything
  });
  app::request("corun", [&] {
    auto Done = Executor.async([&] {
      tf::Taskflow Graph;
      Graph.emplace([] { work(); });
      Executor.corun(Graph); // at: corun
    });
    Done.get();
  });
  app::request("subflow", [&] {
    tf::Taskflow Graph;
    Graph.emplace([](tf::Subflow &Flow) {
      Flow.emplace([] { work(); });
      Flow.join(); // at: join
    });
    Executor.run(Graph).wait(); // at: future
  });
}
