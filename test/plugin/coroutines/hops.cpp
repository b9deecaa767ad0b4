// A coroutine keeps its job on any thread, and lends it to none.
// RUN: %build %strict -O0 %s -o %t && %record %t && %notes 630
// RUN: %build %strict -O2 %s -o %t && %t && %record %t && %notes 630
// RUN: tasktrail tasks %t.log --format=jsonl | FileCheck %s
// CHECK-COUNT-10: "job":"q{{[0-9]}}",{{.*}}"slices":21,"threads":3,
#include "Inputs/coroutine.h"
#include "Inputs/pool.h"
#include <latch>

struct Hop : std::suspend_always {
  app::Pool &To;
  std::string Job;
  void await_suspend(std::coroutine_handle<> Self) {
    app::note(Job + ":suspending");
    To.post([Self] { Self.resume(), app::note(":worker"); });
  }
};

app::Detached wander(app::Pool &A, app::Pool &B, std::string Job, std::latch &Done) {
  app::note(Job + ":start");
  for (int I = 0; I != 20; ++I) {
    Hop Next{{}, I % 2 ? A : B, Job};
    co_await Next;
    app::note(Job + ":resumed");
  }
  Done.count_down();
}

int main() {
  std::latch Done(10);
  app::Pool A(1), B(1);
  for (int I = 0; I != 10; ++I) {
    std::string Job = "q" + std::to_string(I);
    app::request(Job, [&] { wander(A, B, Job, Done), app::note(Job + ":caller"); });
    app::note(":main");
  }
  Done.wait();
}
