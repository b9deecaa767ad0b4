// A spawn is wrapped exactly once wherever it is written, and leaves no
// temporary behind.
// RUN: %build %strict -O1 %s -o %t && %t && %record %t && %notes 35
// RUN: tasktrail tasks %t.log | grep -c positions.cpp | FileCheck %s
// CHECK: 35
#include "Inputs/check.h"
#include "Inputs/coroutine.h"
#include "Inputs/engine.h"

int Alive;
struct Work {
  Work() { ++Alive; }
  Work(const Work &) { ++Alive; }
  ~Work() { --Alive; }
  void operator()() const { app::note("q:ran"); }
} Global;

struct Runner {
  template <class F> explicit Runner(F &&Work) { Work(); }
  ~Runner() {}
  explicit operator bool() const { return true; }
};
struct Pool {
  template <class F> std::suspend_never submit(const F &Work) { return Work(), std::suspend_never(); }
  template <class F> Pool &operator<<(F Work) { return Work(), *this; }
} ThePool;

struct Pair {
  Runner First;
  int Second;
};
struct Defaulted {
  int First;
  Runner Second{Global}, Third = Runner(Work());
};
struct Implicit {
  Runner Only{Global};
};
template <class> struct Generic {
  Runner Only{Global};
};
struct Base : Runner {
  Base() try : Runner(Global) {
  } catch (...) {
  }
};
struct Delegating {
  explicit Delegating(Runner) {}
  Delegating() : Delegating(Runner(Global)) {}
};
struct Friendly {
  friend Runner viaFriend(Friendly) { return Runner(Global); }
};
void withDefault(Runner = Runner(Global)) {}
template <class... F> void folded(F... Each) { (Runner{Each}, ...); }
// The call does not depend on the template, so its instantiations share it.
template <class> auto shared() { ThePool.submit(Global); }
template <class> app::Detached awaited() { co_await ThePool.submit(Global); }
template <class> auto lambda() {
  return [](auto) { Runner R(Global); };
}

void run(bool Yes) {
  Runner Chosen = Yes ? Runner(Global) : Runner(Work());
  (void)(!Yes && Runner(Global));
  if (Runner Condition{Global}) {
  }
  for (int I = 0; Runner(Global) && ++I != 2;) {
  }
  for (const Runner &Each : {Runner(Global), Runner(Work())})
    (void)Each;
  Pair Braced{Runner(Global), 1}, Parenthesized(Runner(Global), 1);
  [[maybe_unused]] auto [First, Second] = Pair{.First = Runner(Global), .Second = 1};
  [[maybe_unused]] const Runner &Extended = Runner(Global);
  [[maybe_unused]] auto Capturing = [Captured = Runner(Global)] {};
  (void)__extension__({
    Runner InStatement(Global);
    1;
  });
  static Runner Static(Global);
  delete new Runner(Global);
  Defaulted Rebuilt{1}, Again{2};
  Implicit Member;
  Generic<int> One;
  Generic<char> Other;
  Base AsBase;
  Delegating Delegated;
  viaFriend(Friendly());
  withDefault();
  folded(Global, [] { Global(); });
  shared<int>(), shared<char>();
  awaited<int>(), awaited<char>();
  lambda<int>()(1), lambda<int>()('c');
  ThePool << Global << Work();
  static_assert(sizeof(Runner(Global)) && !noexcept(Runner(Global)));
}

int main() {
  app::request("q", [] { run(true); });
  EXPECT(Alive == 1);
}
