// Adds are seen in lambdas, local classes, coroutines and OpenMP loops.
// RUN: %build %strict -fopenmp-simd %s -o %t && %record %t
// RUN: tasktrail registry %t.log | FileCheck %s
#include "Inputs/coroutine.h"

int addKey([[maybe_unused]] const char *Key, int = 0) { return 1; }

template <class T> int inTemplate() {
  struct Local {
    int Value = addKey("member");
    int get() { return addKey("method"); }
  };
  auto Generic = [Captured = addKey("capture")](auto) { return Captured + addKey("generic"); };
  Generic(T());
  return Local().get();
}

app::Gate Gate;
app::Detached suspendedArgument() { addKey("resumed", (co_await Gate, 1)); }

int main() {
  // CHECK: k capture {{.*}} in inTemplate
  // CHECK-NEXT: k generic {{.*}} in inTemplate
  // CHECK-NEXT: k member
  // CHECK-NEXT: k method {{.*}} in inTemplate::Local::get
  inTemplate<int>();
  constexpr auto Held = [] { addKey("constexpr"); };
  suspendedArgument();
  Held();      // CHECK-NEXT: k constexpr
  Gate.open(); // CHECK-NEXT: k resumed
#pragma omp simd
  for (int I = 0; I < 2; ++I)
    addKey("simd"); // CHECK-COUNT-2: k simd {{.*}} in main
}
