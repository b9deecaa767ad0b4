// What a callee can ask about its callable, or about the call, has the same answer.
// RUN: %build %strict -Wno-deprecated-copy %s -o %t && %t && %record %t
// RUN: tasktrail sites %t --format=jsonl | FileCheck %s --implicit-check-not='"skipped":"'
// CHECK-COUNT-11: "rule":"Pool::submit"
#include "Inputs/check.h"
#include <functional>
#include <source_location>

template <class> struct Traits;
template <class R, class C, class A> struct Traits<R (C::*)(A) const> {
  using Argument = A;
};
// The wrapper's own helpers must not be found in place of these.
template <class F> int enter(F &&) { return 1; }
template <class F> int call(F &&) { return 1; }

template <int> struct Ask {};
struct Pinned {
  Pinned() noexcept {}
  Pinned(Pinned &&) = delete;
};
struct Pool {
  int Own = 7;
  template <class F> bool submit(F Work, Ask<0>) noexcept {
    [[maybe_unused]] auto Result = Work();
    return noexcept(Work());
  }
  template <class F> int submit(F, Ask<1>) { return sizeof(typename Traits<decltype(&F::operator())>::Argument); }
  template <class F> int submit(F Work, Ask<2>) { return enter(Work) + call(Work) + Own; }
  template <class F> unsigned submit(F, Ask<3>, std::source_location Here = std::source_location::current()) {
    return Here.line();
  }
  template <class F> [[deprecated]] void submit(F, Ask<4>) {}
  template <class R, class F> R submit(F Work, Ask<5>, int Extra = 3) && { return Work() + Extra; }
  template <class F> int submit(F Work, Ask<6>) {
    int (*Pointer)() = Work;
    return Pointer();
  }
  template <class F> bool submit(F &&Work, Ask<7>) { return !std::function<int()>(Work); }
};
struct Padding {
  long Pad = 0;
};
class Hidden : Padding, Pool {
public:
  using Pool::submit;
};
int four() { return 4; }

int main() {
  Pool P;
  EXPECT(P.submit([]() noexcept { return Pinned(); }, Ask<0>()));
  EXPECT(!P.submit([] { return 1; }, Ask<0>()));
  EXPECT(P.submit([](short) {}, Ask<1>()) == sizeof(short));
  EXPECT(Hidden().submit([] {}, Ask<2>()) == 9);
  unsigned Line = P.submit([] {}, Ask<3>());
  EXPECT(Line == __LINE__ - 1);
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
  P.submit([] {}, Ask<4>());
  EXPECT(Pool().submit<long>(four, Ask<5>()) == 7);
  EXPECT(P.submit(four, Ask<6>()) == 4);
  EXPECT(P.submit([] { return 5; }, Ask<6>()) == 5);
  for (int (*Pointer)() : {&four, static_cast<int (*)()>(nullptr)}) {
    std::function<int()> Holder = Pointer;
    EXPECT(P.submit(Pointer, Ask<7>()) == !Pointer);
    EXPECT(P.submit(Holder, Ask<7>()) == !Pointer);
  }
}
