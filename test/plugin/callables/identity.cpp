// A callee that can tell the callable's type while it runs, or whose call of it
// a wrapper could not pass on unchanged, keeps the original.
// RUN: %build %strict %s -o %t && %t && %record %t
// RUN: tasktrail sites --skipped %t | FileCheck %s
#include "Inputs/check.h"
#include <functional>

template <int> struct Case {};
using Function = std::function<void()>;
struct Base {
  virtual ~Base() = default;
};
template <class> struct Box : Base {};
template <class> void tag() {}
template <class> constexpr char Id = 0;

struct Plain {
  void operator()() const {}
};
struct Thrower {
  void operator()() const { throw Thrower(); }
};
struct Overloaded {
  bool operator()(int *) const { return true; }
  bool operator()(...) const { return false; }
};
struct Placed {
  const char *operator()(const char *In = __builtin_FUNCTION()) { return In; }
};
Box<Plain> Boxed;
Base *Known = &Boxed;
void (*KnownTag)() = tag<Plain>;
const void *KnownId = &Id<Plain>;

struct Pool {
  template <class F> void submit(F Work, Case<0>) { throw Work; }
  template <class F> bool submit(F Work, Case<1>) try { return Work(), false; } catch (F &) {
    return true;
  }
  template <class F> bool submit(F Work, Case<2>) { return Work(), dynamic_cast<Box<F> *>(Known); }
  template <class F> bool submit(F Work, Case<3>) { return Work(), KnownTag == tag<F>; }
  template <class F> const void *submit(F Work, Case<4>) { return Work(), &Id<F>; }
  template <class F> bool submit(F Work, Case<5>) { return Work(0); }
  template <class F> char submit(F Work, Case<6>) { return *Work(); }
  bool submit(const Function &Work, Case<7>) { return Later = nullptr, !Work; }
  void submit(Function &&Work, Case<8>) { Kept = &Work; }
  Function Later, *Kept = nullptr;
};

int main() {
  Pool P;
  try {
    P.submit(Plain(), Case<0>()); // CHECK: :[[@LINE]] {{.*}} throws a type
  } catch (Plain &) {
  }
  EXPECT(P.submit(Thrower(), Case<1>()));          // CHECK: :[[@LINE]] {{.*}} catches a type
  EXPECT(P.submit(Plain(), Case<2>()));            // CHECK: :[[@LINE]] {{.*}} tests for a class
  EXPECT(P.submit(Plain(), Case<3>()));            // CHECK: :[[@LINE]] {{.*}} by an address
  EXPECT(P.submit(Plain(), Case<4>()) == KnownId); // CHECK: :[[@LINE]] {{.*}} by an address
  EXPECT(P.submit(Overloaded(), Case<5>()));       // CHECK: :[[@LINE]] {{.*}} a 0 as a pointer
  EXPECT(P.submit(Placed(), Case<6>()) == 's');    // CHECK: :[[@LINE]] {{.*}} tells the place
  P.Later = Plain();
  EXPECT(P.submit(P.Later, Case<7>())); // CHECK: :[[@LINE]] {{.*}} may have changed
  P.Later = Plain();
  P.submit(std::move(P.Later), Case<8>()); // CHECK: :[[@LINE]] {{.*}} keeps a reference
}
