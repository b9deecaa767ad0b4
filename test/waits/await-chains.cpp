// A suspended job's stack is its chain of co_awaits, for any promise type. A
// coroutine that has finished, thrown or been destroyed leaves its job done.
// RUN: %build %strict %s -o %t && %record %t
// RUN: %places stuck %t.log | FileCheck %s --match-full-lines
// RUN: %build %s -O2 -o %t && %record --detail=count %t
// RUN: %places stuck %t.log | FileCheck %s --match-full-lines

#include "Inputs/coroutines.h"
#include "Inputs/engine.h"

template <class Task> static Task inner(bool *Raised) {
  co_await Signal{Raised}; // at: inner
}
template <class Task> static Task middle() {
  // What the inner one awaits lies in this frame, and is no link.
  bool Raised = false;
  Task Child = inner<Task>(&Raised);
  co_await Child; // at: middle
}
template <class Task> static Detached outer() {
  co_await middle<Task>(); // at: outer
}

static Detached aside() {
  co_await Suspends(); // at: aside
}
static Detached beside(bool *Raised) {
  aside();
  co_await Signal{Raised}; // at: aside
}
static Lazy empty() { // at: unstarted
  co_return;
}
static Lazy throws() {
  throw 1;
  co_return;
}

// CHECK:      lazy suspended inner middle outer ?
// CHECK-NEXT: eager suspended inner middle outer ?
// CHECK-NEXT: nested suspended inner middle outer ?
// CHECK-NEXT: future suspended inner middle outer ?
// CHECK-NEXT: detached suspended aside ?
// CHECK-NEXT: unstarted suspended unstarted ?
// CHECK-NEXT: end
int main() {
  static bool Never = false;
  app::request("lazy", [] { outer<Lazy>(); });
  app::request("eager", [] { outer<Eager>(); });
  app::request("nested", [] { outer<Nested>(); });
  app::request("future", [] { outer<Future>(); });
  app::request("detached", [] { beside(&Never); });
  app::request("unstarted", [] { empty(); });
  app::request("finished", [] { empty().Body.resume(); });
  app::request("destroyed", [] { inner<Eager>(&Never).Body.destroy(); });
  app::request("threw", [] {
    try {
      throws().Body.resume();
    } catch (int) {
      return;
    }
  });
}
