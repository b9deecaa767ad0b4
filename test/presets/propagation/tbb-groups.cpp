// Work given to a task_group or a task_arena is a task of whoever gave it, even
// when another job's wait runs it.
// REQUIRES: tbb
// RUN: %build %strict %s -o %t -ltbb && %t && %record %t && %trails

#include "Inputs/engine.h"
#include <cassert>
#include <future>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
using app::note;

int main() {
  tbb::task_group Group;
  tbb::task_arena Arena(2);
  std::promise<void> Enqueued;
  tbb::task_handle Deferred;
  app::request("giver", [&] {
    // CHECK-DAG: run: giver > [[#@LINE+1]]
    Group.run([Owned = std::make_unique<int>()] { note("run"); });
    // CHECK-DAG: defer: giver > [[#@LINE+1]]
    Deferred = Group.defer([] { note("defer"); });
    // CHECK-DAG: enqueue: giver > [[#@LINE+1]]
    Arena.enqueue([&] { note("enqueue"), Enqueued.set_value(); });
    // CHECK-DAG: execute: giver > [[#@LINE+1]]
    assert(Arena.execute([] { return note("execute"), 7; }) == 7);
  });
  app::request("waiter", [&] {
    Group.run(std::move(Deferred));
    try {
      Group.wait();
      // CHECK-DAG: throws: waiter > [[#@LINE+1]]
      Group.run_and_wait([] { note("throws"), throw 1; });
    } catch (int) {
      // CHECK-DAG: caught: waiter
      note("caught");
    }
  });
  Enqueued.get_future().wait();
}
