// Code that demands something of the callable's type still compiles, and does
// what it did. A demand that the wrapper meets too costs no site.
// RUN: %plain %s -o %t.plain && %t.plain > %t.expected
// RUN: %build %strict -g %s -o %t && %record %t | diff - %t.expected
// RUN: tasktrail sites --skipped %t | FileCheck %s
#include <any>
#include <cstdio>
#include <future>

template <int> struct Case {};
template <bool Asserts> class Fixed {
  alignas(8) char Room[32];
  void (*Call)(void *);

public:
  template <class F> Fixed(F Work) : Call([](void *Self) { (*static_cast<F *>(Self))(); }) {
    static_assert(!Asserts || sizeof(F) <= sizeof Room);
    new (Room) F(std::move(Work));
  }
  ~Fixed() {}
  void operator()() { Call(Room); }
};
template <class F> void needsEmpty(F Work) {
  static_assert(std::is_empty_v<F>);
  Work();
}

struct Pool {
  template <class F> void submit(F Work, Case<0>) { needsEmpty(Work); }
  template <class F> void submit(F Work, Case<1>) { needsEmpty(Work); }
  template <class F> void submit(F, Case<2>) {
    constexpr auto Size = sizeof(F);
    std::puts(Size <= 8 ? "small" : "large");
  }
  template <class F> auto submit(F Work, Case<3>) {
    std::packaged_task Deduced(std::move(Work));
    Deduced();
  }
  template <class F> void submit(F Work, Case<4>) { Fixed<false>{Work}(); }
  void submit(Fixed<false> Work, Case<5>) { Work(); }
  void submit(Fixed<true> Work, Case<6>) { Work(); }
  template <class F> void submit(F, Case<7>) {
    static int Calls;
    std::printf("%d\n", ++Calls);
  }
  template <class F> void submit(F, Case<8>) { std::puts(typeid(F).name()); }
  template <class F> void submit(F Work, Case<9>) { Any = Work, std::any_cast<void (*)()>(Any)(); }
  template <class F> void submit(F, Case<10>) { F()(); }
  template <class F> void submit(F, Case<11>) { std::puts(__PRETTY_FUNCTION__); }
  template <class F> void submit(F Work, Case<12>) { std::printf("%ld\n", (char *)(&Work + 1) - (char *)&Work); }
  class Loud {
    std::function<void()> Content;

  public:
    template <class F> Loud(F Work) : Content(Work) { std::puts("filled"); }
    void operator()() { Content(); }
  };
  void submit(Loud Work, Case<13>) { Work(); }
  std::any Any;
};

void say() { std::puts("ran"); }

int main() {
  Pool P;
  auto Empty = [] { say(); };
  auto Large = [A = 0L, B = 0L, C = 0L] { std::printf("%ld\n", A + B + C); };
  // CHECK: :[[@LINE+1]] {{.*}} another answer for a wrapper ({{.*}}demands.cpp:24); 'copies: true' cannot
  P.submit(Empty, Case<0>());
  P.submit(Empty, Case<1>()); // CHECK-NEXT: :[[@LINE]] {{.*}}demands.cpp:24); 'copies: true' cannot
  P.submit(Empty, Case<2>()); // CHECK-NEXT: :[[@LINE]] {{.*}}demands.cpp:33); 'copies: true' would
  P.submit(Large, Case<2>());
  P.submit(say, Case<3>()); // CHECK-NEXT: :[[@LINE]] {{.*}} 'copies: true' cannot
  P.submit(Empty, Case<3>());
  P.submit(Large, Case<4>()); // CHECK-NEXT: :[[@LINE]] {{.*}} has no room for a wrapper ({{.*}}demands.cpp:18)
  P.submit(Empty, Case<4>());
  P.submit(Empty, Case<5>());  // CHECK-NEXT: :[[@LINE]] {{.*}} has no room for a wrapper
  P.submit(Empty, Case<6>());  // CHECK-NEXT: :[[@LINE]] {{.*}} 'copies: true' cannot
  P.submit(Empty, Case<7>());  // CHECK-NEXT: :[[@LINE]] {{.*}} variable 'Calls' for each type
  P.submit(say, Case<8>());    // CHECK-NEXT: :[[@LINE]] {{.*}} typeid
  P.submit(say, Case<9>());    // CHECK-NEXT: :[[@LINE]] {{.*}} std::any
  P.submit(Empty, Case<10>()); // CHECK-NEXT: :[[@LINE]] {{.*}} member
  P.submit(say, Case<11>());   // CHECK-NEXT: :[[@LINE]] {{.*}} another answer
  P.submit(Empty, Case<12>()); // CHECK-NEXT: :[[@LINE]] {{.*}} as another type
  P.submit(Empty, Case<13>()); // CHECK-NEXT: :[[@LINE]] {{.*}} constructor may have an effect
}
