// A Job may be destroyed out of order, or on another thread, and nothing is
// charged to it afterwards.
// RUN: %build %s -o %t && %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK: first gone second
// CHECK-NEXT: both gone None
// CHECK-NEXT: gone elsewhere None
// RUN: %rows jobs %t.log running | FileCheck %s --check-prefix=RUNNING
// RUNNING-COUNT-3: False

#include "Inputs/pool.h"
#include <memory>
#include <tasktrail/tasktrail.h>

int main() {
  auto First = std::make_unique<tasktrail::Job>("first");
  auto Second = std::make_unique<tasktrail::Job>("second");
  First.reset();
  app::note("first gone");
  Second.reset();
  app::note("both gone");

  First = std::make_unique<tasktrail::Job>("moved");
  app::Pool(1).post([&] { First.reset(); });
  app::note("gone elsewhere");
}
