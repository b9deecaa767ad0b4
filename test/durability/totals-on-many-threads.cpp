// Stage totals stay exact when the log has no room for each thread's own rows.
// RUN: %build -O1 %s -o %t && %record --max-size=512K %t 100
// RUN: %rows stages %t.log \
// RUN:   'len(rows), {(r.spawned, r.started) for r in rows if r.stage.startswith("step")}' \
// RUN:   | FileCheck %s
// CHECK: 101 {(128, 128)}

// Each slice, the threads' own too, is in a histogram or is counted as lost.
// RUN: tasktrail export --to=jsonl %t.log | python3 -c 'import json, sys; \
// RUN:   rows = [json.loads(line) for line in sys.stdin]; \
// RUN:   kept = sum(b["slices"] for r in rows for b in r.get("histogram", [])); \
// RUN:   lost = sum(r["count"] for r in rows if r.get("name") == "histograms_lost"); \
// RUN:   print(kept + lost, kept > lost)' | grep -x '12864 True'

// Where even one row for each stage does not fit, the log says so.
// RUN: %record --max-size=16K %t 1000
// RUN: %rows summary %t.log '"totals_lost" in problems' | grep True
#include "Inputs/engine.h"
#include <latch>
#include <thread>
#include <vector>

int main(int, char **Arguments) {
  std::latch Alive(64);
  std::vector<std::jthread> Threads;
  for (int I = 0; I != 64; ++I)
    Threads.emplace_back([&] {
      for (int Stage = 2 * std::stoi(Arguments[1]); Stage--;)
        app::runNow(("step" + std::to_string(Stage / 2)).c_str(), [] {});
      Alive.arrive_and_wait();
    });
}
