// A Taskflow graph belongs to whoever runs it, and a condition task stays one.
// REQUIRES: taskflow
// RUN: %build %strict %s -o %t && %t && %record %t && %trails
// RUN: tasktrail sites --skipped %t | FileCheck %s --check-prefix=SKIPPED

#include "Inputs/engine.h"
#include <taskflow/algorithm/for_each.hpp>
#include <taskflow/taskflow.hpp>
using app::note;

int main() {
  tf::Executor Executor(2);
  tf::Taskflow Graph;
  int Turns = 0;
  app::request("builder", [&] {
    tf::Task Start = Graph.emplace([&] { Turns = 0; });
    tf::Task Body = Graph.emplace([] { note("node"); });
    tf::Task Again = Graph.emplace([&] { return ++Turns < 3 ? 0 : 1; });
    tf::Task Sub = Graph.emplace(
        [](tf::Subflow &Flow) { Flow.emplace([] { note("subflow"); }); });
    Start.precede(Body), Body.precede(Again), Again.precede(Body, Sub);
    Graph.for_each_index(0, 20, 1, [](int) { note("loop"); });
  });
  // CHECK-DAG: node: a > [[#@LINE+4]] | b > [[#@LINE+6]]
  // CHECK-DAG: subflow: a > [[#@LINE+3]] | b > [[#@LINE+5]]
  // CHECK-DAG: loop: a > [[#@LINE+2]] | b > [[#@LINE+4]]
  // CHECK-DAG: done: b > [[#@LINE+3]]
  app::request("a", [&] { Executor.run(Graph); });
  auto Done = [] { note("done"); };
  app::request("b", [&] { Executor.run_n(Graph, 2, Done); });

  app::request("c", [&] {
    // CHECK-DAG: async: c > [[#@LINE+1]]
    assert(Executor.async([] { return note("async"), 7; }).get() == 7);
    // CHECK-DAG: runtime: c > [[#@LINE+1]]
    Executor.silent_async([](tf::Runtime &) { note("runtime"); });
    tf::AsyncTask First = Executor.silent_dependent_async([] {});
    // CHECK-DAG: dependent: c > [[#@LINE+1]]
    Executor.dependent_async([] { note("dependent"); }, First);
  });
  tf::Taskflow Inner;
  // SKIPPED: tf::Executor::corun {{.*}}:[[#@LINE+1]]
  Executor.silent_async([&] { Executor.corun(Inner); });
  Executor.wait_for_all();
  assert(Turns == 3);
}
