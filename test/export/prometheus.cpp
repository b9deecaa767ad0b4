// The metrics pass promtool, whatever the names, and their series are bounded.
// REQUIRES: promtool
// RUN: %build %s -o %t && %record %t
// RUN: tasktrail export %t.log --to=prometheus -o %t.prom
// RUN: promtool check metrics < %t.prom && FileCheck %s < %t.prom
// RUN: test $(grep -vc '^#' %t.prom) = 5427
// RUN: tasktrail export %S/../torch/Inputs/train.log --to=prometheus \
// RUN:   | promtool check metrics

// CHECK: tasktrail_job_duration_seconds_count{group="(other)"} 805
// CHECK: _bucket{group="/buy",le="0.01"} 0
// CHECK: _bucket{group="/buy",le="+Inf"} 2
// CHECK: _count{group="a\"b\\c\n\\x1b\\xff"} 1
// CHECK-COUNT-2: _count{group="{{x+}}... #{{[0-9a-f]+}}"} 1
// CHECK: tasktrail_job_compile_seconds_total{group="/buy"} {{0.0[2-9]|0.[1-9]|[1-9]}}
// CHECK: tasktrail_jobs_failed_total{group="/buy"} 1
// CHECK: tasktrail_jobs_unfinished{group="/buy"} 0
// CHECK: tasktrail_jobs_unfinished{group="/hang"} 1
// CHECK: tasktrail_stage_tasks_total{stage="plan"} 2

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

static void serve(const std::string &Group) {
  tasktrail::Job Request("r", {.Group = Group});
}

static void buy(bool Fails) {
  tasktrail::Job Request("r", {.Group = "/buy"});
  app::runNow("plan", [] { app::compile("q", 11000); });
  if (Fails)
    throw 1;
}

int main() {
  tasktrail::Job Open("r", {.Group = "/hang"});
  buy(false);
  try {
    buy(true);
  } catch (int) {
  }
  serve("a\"b\\c\n\x1b\xff");
  serve(std::string(300, 'x') + "1");
  serve(std::string(300, 'x') + "2");
  for (int I = 0; I != 1000; ++I) {
    std::string Name = "user" + std::to_string(I);
    serve(Name);
    app::runNow(Name.c_str(), [] {});
  }
  exit(0);
}
