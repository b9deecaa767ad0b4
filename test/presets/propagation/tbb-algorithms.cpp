// TBB's algorithms whose bodies cannot be wrapped are one task each, too.
// REQUIRES: tbb
// RUN: %build %strict %s -o %t -ltbb && %t && %record %t && %trails
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES

#include "Inputs/engine.h"
#include <cassert>
#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/parallel_sort.h>
#include <vector>
using Range = tbb::blocked_range<int>;

static void work(const char *Text) { app::note(Text), app::burn(300); }

struct Sum {
  int Total = 0;
  Sum() = default;
  Sum(Sum &, tbb::split) {}
  void operator()(const Range &R) { work("split"), Total += R.size(); }
  void join(Sum &Other) { Total += Other.Total; }
};

static void algorithms() {
  Range All(0, 40);
  Sum Body;
  // SITES-DAG: ::parallel_reduce {{.*}}:[[#@LINE+2]]
  // CHECK-DAG: split: q > [[#@LINE+1]]
  tbb::parallel_reduce(All, Body);
  assert(Body.Total == 40);

  auto Count = [](Range R, int N) { return N + int(R.size()); };
  auto Join = [](int A, int B) { return work("join"), A + B; };
  // CHECK-DAG: join: q > [[#@LINE+1]]
  assert(tbb::parallel_deterministic_reduce(All, 0, Count, Join) == 40);

  auto Scan = [&](Range R, int N, bool) { return work("scan"), Count(R, N); };
  // CHECK-DAG: scan: q > [[#@LINE+1]]
  assert(tbb::parallel_scan(All, 0, Scan, std::plus<int>()) == 40);

  auto Each = [] { work("invoke"); };
  // CHECK-DAG: invoke: q > [[#@LINE+1]]
  tbb::parallel_invoke(Each, Each, Each, Each, Each, Each, Each);

  std::vector<int> Numbers(3000);
  for (int I = 0; I != 3000; ++I)
    Numbers[I] = 3000 - I;
  // CHECK-DAG: sort: q > [[#@LINE+1]]
  tbb::parallel_sort(Numbers, [](int A, int B) {
    if (A % 500 == 100)
      app::note("sort");
    return A < B;
  });
  // They are in order now, so this only tests.
  // CHECK-DAG: sorted: q > [[#@LINE+1]]
  tbb::parallel_sort(Numbers, [](int A, int B) {
    if (A % 500 == 100)
      app::note("sorted");
    return A < B;
  });

  using tbb::filter_mode;
  auto Stop = [](tbb::flow_control &Flow) { work("filter"), Flow.stop(); };
  // CHECK-DAG: filter: q > [[#@LINE+1]]
  tbb::filter<void, void> Only(filter_mode::serial_in_order, Stop);
  tbb::parallel_pipeline(2, Only);

  tbb::flow::graph Graph;
  // SITES-DAG: function_node {{.*}}:[[#@LINE+1]] {{.*}}flow graph
  tbb::flow::function_node<int, int> Node(Graph, 1, [](int N) { return N; });
}

int main() { app::request("q", algorithms); }
