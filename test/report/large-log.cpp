// A large log gives a small page that says what it left out. The job that
// compiled most is kept, though it comes last.
// REQUIRES: chromium
// RUN: %build -O1 %s -o %t && %record %t
// RUN: rm -rf %t.out && tasktrail report %t.log -o %t.out
// RUN: test $(wc -c < %t.out/index.html) -lt 4000000
// RUN: %browse %t.out text '#jobs' text '#timeline' text | FileCheck %s
// CHECK: 210,001
// CHECK: Jobs that compiled most
// CHECK: last
// CHECK: Showing {{[0-9,]+}} of 10,001 jobs
// CHECK: Showing 15,001 of 210,002 spans

#include "Inputs/engine.h"

int main() {
  for (int Job = 0; Job != 10000; ++Job)
    app::request(std::to_string(Job), [] {
      for (int Task = 0; Task != 20; ++Task)
        app::runNow("step", [] {});
    });
  app::request("last", [] { app::compile("plan", 1); });
}
