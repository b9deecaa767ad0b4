// A parallel algorithm is a task of its caller, on all of oneTBB's threads.
// REQUIRES: tbb
// RUN: %build %strict %s -o %t -ltbb && %t && %record %t && %trails

#include "Inputs/engine.h"
#include <algorithm>
#include <cassert>
#include <execution>
#include <numeric>
#include <vector>
using std::execution::par;

/// Slow enough for other threads to join in.
static void step(int N, const char *Text) {
  if (N % 500 == 100)
    app::note(Text), app::burn(200);
}

struct Moved {
  int Value;
  Moved(int Value = 0) : Value(Value) {}
  Moved(Moved &&Other) { *this = std::move(Other); }
  Moved &operator=(Moved &&Other) {
    if ((Value = Other.Value) % 500 == 100)
      app::note("move");
    return *this;
  }
};

static void algorithms() {
  std::vector<int> All(10000);
  std::iota(All.rbegin(), All.rend(), 0);
  auto First = All.begin(), Last = All.end();
  // CHECK-DAG: each: q > [[#@LINE+1]]
  std::for_each(par, First, Last, [](int N) { step(N, "each"); });

  auto One = [](int N) { return step(N, "reduce"), 1; };
  // CHECK-DAG: reduce: q > [[#@LINE+1]]
  assert(std::transform_reduce(par, First, Last, 0, std::plus(), One) == 10000);

  std::vector<Moved> Items(First, Last);
  auto Less = [](auto &A, auto &B) {
    return step(A.Value, "sort"), A.Value < B.Value;
  };
  // CHECK-DAG: sort: q > [[#@LINE+2]]
  // CHECK-DAG: move: q > [[#@LINE+1]]{{( \| q > [0-9]+ > [0-9]+)*}}
  std::sort(par, Items.begin(), Items.end(), Less);

  auto Odd = [](int N) { return step(N, "scan"), N % 2; };
  std::vector<int> Kept(5000);
  // A scan divides its work into further tasks.
  // CHECK-DAG: scan: q > [[#@LINE+1]]{{( > [0-9]+| \| q > [0-9]+)*}}
  std::copy_if(std::execution::par_unseq, First, Last, Kept.begin(), Odd);

  // CHECK-DAG: serial: q
  std::for_each(std::execution::seq, First, Last,
                [](int N) { step(N, "serial"); });
}

int main() { app::request("q", algorithms); }
