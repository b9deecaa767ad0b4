// The first thread is no job's thread, so a deferred task that runs another
// job's work there does not become a worker.
// RUN: %build %s -o %t && %record %t
// RUN: %rows tasks %t.log job,worker | sort | FileCheck %s
// CHECK-COUNT-2: {{^}}inner False
// CHECK-COUNT-2: {{^}}outer False

#include "Inputs/engine.h"
#include <future>

int main() {
  std::future<void> Inner, Outer;
  app::request("inner",
               [&] { Inner = std::async(std::launch::deferred, [] {}); });
  app::request("outer", [&] {
    Outer = std::async(std::launch::deferred, [&] { Inner.get(); });
  });
  Outer.get();
}
