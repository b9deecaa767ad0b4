// A TBB loop is one task, on however many threads its pieces run.
// REQUIRES: tbb
// RUN: %build %strict %s -o %t -ltbb && %t && %record %t && %trails
// RUN: tasktrail tasks %t.log --format=jsonl | FileCheck %s --check-prefix=FEW

#include "Inputs/engine.h"
#include <cassert>
#include <list>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>
#include <oneapi/tbb/parallel_pipeline.h>

static void work(const char *Text) { app::note(Text), app::burn(200); }
static void index(int) { work("function"); }

static void loops() {
  // CHECK-DAG: range: q > [[#@LINE+1]]
  tbb::parallel_for(tbb::blocked_range(0, 20), [](auto) { work("range"); });
  // CHECK-DAG: function: q > [[#@LINE+1]]
  tbb::parallel_for(0, 20, 2, index);

  // The caller's own body is the one that runs.
  struct {
    mutable std::atomic<int> Sum = 0;
    void operator()(int I) const { Sum += I; }
  } Adder;
  // A slice is a chunk, not an index.
  // FEW: "line":[[#@LINE+1]],{{.*}}"slices":{{[0-9][0-9]?[0-9]?}},
  tbb::parallel_for(0, 10000, Adder, tbb::static_partitioner());
  assert(Adder.Sum == 49995000);

  std::list<int> Items = {3, 4};
  // CHECK-DAG: fed: q > [[#@LINE+1]]
  tbb::parallel_for_each(Items, [](int Item, tbb::feeder<int> &More) {
    Item ? More.add(Item - 1) : work("fed");
  });

  int Left = 10;
  auto Take = [&](tbb::flow_control &F) {
    return Left ? Left-- : (F.stop(), 0);
  };
  auto First = tbb::make_filter(tbb::filter_mode::serial_in_order, Take);
  auto Use = [](int) { work("filter"); };
  // CHECK-DAG: filter: q > [[#@LINE+1]]
  auto Last = tbb::make_filter<int, void>(tbb::filter_mode::parallel, Use);
  tbb::parallel_pipeline(4, First & Last);
}

int main() { app::request("q", loops); }
