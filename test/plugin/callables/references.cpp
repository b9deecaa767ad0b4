// A callee that may keep a reference to the caller's own object is not given a
// wrapper, which would dangle. A temporary is wrapped all the same.
// RUN: %build %strict -fsanitize=address %s -o %t && %t && %record %t && %notes 2
// RUN: tasktrail sites --skipped %t | FileCheck %s
#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <functional>
#include <tuple>

template <int> struct Case {};
using Function = std::function<void()>;
template <class T> T &same(T &Given) { return Given; }
template <class F> struct View {
  F &Seen;
  explicit View(F &Given) : Seen(Given) {}
  void operator()() const { Seen(); }
};

struct Pool {
  Function Later;
  template <class F> void submit(F &&Work, Case<0>) {
    auto &Alias = same(Work);
    Later = [Address = &Alias] { (*Address)(); };
  }
  template <class F> void submit(F &&Work, Case<1>) { Later = std::ref(Work); }
  template <class F> void submit(F &&Work, Case<2>) { Later = View(Work); }
  template <class F> void submit(F &&Work, Case<3>) {
    auto Closure = [&] { Work(); };
    auto Copy = Closure;
    Later = Copy;
  }
  template <class F> void submit(F &&Work, Case<4>) {
    Later = [Tied = std::forward_as_tuple(Work)] { std::get<0>(Tied)(); };
  }
  Pool &submit(const Function &Work, Case<5>) { return Later = std::cref(Work), *this; }
  virtual void submit(const Function &Work, Case<6>) { Later = Work; }
  void submit(Function Work, Case<7>) { Later = *Work.target<void (*)()>(); }
};

int Runs;
void count() { ++Runs; }
struct Counter {
  void operator()() { Runs = ++Own; }
  int Own = 0;
};

void run() {
  Pool P;
  Counter C;
  // CHECK: :[[@LINE+1]] {{.*}} keeps a reference to the callable ({{.*}}references.cpp:23); 'copies: true' would
  P.submit(C, Case<0>()), P.Later();
  P.submit(C, Case<1>()), P.Later();            // CHECK-NEXT: :[[@LINE]] {{.*}}references.cpp:25)
  P.submit(C, Case<2>()), P.Later();            // CHECK-NEXT: :[[@LINE]] {{.*}}references.cpp:15)
  P.submit(std::move(C), Case<3>()), P.Later(); // CHECK-NEXT: :[[@LINE]] {{.*}}references.cpp:30)
  P.submit(C, Case<4>()), P.Later();            // CHECK-NEXT: :[[@LINE]] {{.*}}references.cpp:33)
  EXPECT(C.Own == 5);
  P.submit(count, Case<3>()); // CHECK-NEXT: :[[@LINE]] {{.*}}references.cpp:30)
  P.Later();
  Function Named = count;
  P.submit(Named, Case<5>()); // CHECK-NEXT: :[[@LINE]] {{.*}}references.cpp:35)
  P.Later();
  P.submit(Named, Case<6>()); // CHECK-NEXT: :[[@LINE]] {{.*}} 'Pool::submit' is virtual
  P.submit(count, Case<7>()); // CHECK-NEXT: :[[@LINE]] {{.*}} member 'target'
  P.Later();
  EXPECT(Runs == 8);

  // CHECK-NOT: spawn
  P.submit([] { app::note("q:in place"); }, Case<5>()).Later();
  P.submit([] { app::note("q:virtual"); }, Case<6>());
  P.Later();
}

int main() { app::request("q", run); }
