// A deferred task starts no thread, so to run another job's work does not make
// it a worker. Neither thread that waits here is in a task.
// RUN: %build %s -o %t && %record %t
// RUN: %rows tasks %t.log job,worker | sort | FileCheck %s
// CHECK-COUNT-4: {{^}}inner False
// CHECK-COUNT-4: {{^}}outer False

#include "Inputs/engine.h"
#include <future>
#include <pthread.h>

static void *waitForBoth(void *) {
  std::future<void> Inner, Outer;
  app::request("inner",
               [&] { Inner = std::async(std::launch::deferred, [] {}); });
  app::request("outer", [&] {
    Outer = std::async(std::launch::deferred, [&] { Inner.get(); });
  });
  Outer.get();
  return nullptr;
}

int main() {
  waitForBoth(nullptr);
  // No rule sees a call through a pointer.
  auto *volatile Create = pthread_create;
  pthread_t Thread;
  Create(&Thread, nullptr, waitForBoth, nullptr);
  pthread_join(Thread, nullptr);
}
