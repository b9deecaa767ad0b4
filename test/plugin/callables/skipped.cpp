// A callable that cannot be wrapped safely is left alone, and listed with why.
// RUN: %build %strict %s -o %t -fplugin-arg-tasktrail-remarks 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %record %t && tasktrail sites %t | FileCheck %s
// REMARK-COUNT-13: skipped.cpp:{{.*}} remark: tasktrail skipped Pool::submit:
#include <functional>

template <int> struct Case {};
struct Work {
  int Priority = 0;
  void operator()() const {}
};
struct View {
  template <class F> View(const F &) {}
  void operator()() const {}
};
struct Ranked {
  template <class F> Ranked(F) {}
  ~Ranked() {}
  void operator()() const {}
  int Priority = 0;
};
struct Pool {
  template <class F> F submit(F Work, Case<0>) { return Work; }
  template <class F>
    requires std::is_empty_v<F>
  void submit(F, Case<1>) {}
  template <class F> int submit(F Work, Case<2>) { return Work.Priority; }
  template <class F> void submit(F, Case<3>) { static_assert(sizeof(F) <= 8); }
  template <class F> void submit(F &Work, Case<4>) { Kept = &Work; }
  template <class F> void submit(const F &Work, Case<5>) {
    Later = [&Work] { Work(); };
  }
  template <class F> void submit(F, Case<6>);
  template <class F> constexpr void submit(F, Case<7>) {}
  void submit(View, Case<8>) {}
  void submit(void (*)(), Case<9>) {}
  void submit(Ranked, Case<10>) {}
  void submit(std::function<void()> &Work, Case<11>) { Work.swap(Later); }
  void submit(int, Case<12>) {}
  std::function<void()> Later;
  void *Kept;
};
template <> void Pool::submit(Work, Case<6>) {}

int main() {
  Pool P;
  Work W;
  P.submit(W, Case<0>());        // CHECK: :[[@LINE]] {{.*}} result would change
  P.submit([] {}, Case<1>());    // CHECK: :[[@LINE]] {{.*}} does not accept a wrapper
  P.submit(W, Case<2>());        // CHECK: :[[@LINE]] {{.*}} uses the callable's member 'Priority'
  P.submit(W, Case<3>());        // CHECK: :[[@LINE]] {{.*}} would get another answer
  P.submit(W, Case<4>());        // CHECK: :[[@LINE]] {{.*}} keeps a reference
  P.submit(W, Case<5>());        // CHECK: :[[@LINE]] {{.*}} keeps a reference
  P.submit(W, Case<6>());        // CHECK: :[[@LINE]] {{.*}} explicit specialization
  P.submit(W, Case<7>());        // CHECK: :[[@LINE]] {{.*}} is constexpr
  P.submit(W, Case<8>());        // CHECK: :[[@LINE]] {{.*}} does not own the callable
  P.submit([] {}, Case<9>());    // CHECK: :[[@LINE]] {{.*}} cannot carry a task
  P.submit(W, Case<10>());       // CHECK: :[[@LINE]] {{.*}} more than a callable
  P.submit(P.Later, Case<11>()); // CHECK: :[[@LINE]] {{.*}} uses the callable's member 'swap'
  P.submit(1, Case<12>());       // CHECK: :[[@LINE]] {{.*}} not a callable
  P.Later();
}
