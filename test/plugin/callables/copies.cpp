// A callable is copied, moved and changed just as in a plain build.
// RUN: %plain %s -o %t && %t > %t.plain
// RUN: %build %strict %s -o %t && %t | diff %t.plain -
// RUN: %record %t | diff %t.plain - && %notes 10
// RUN: %plain -std=c++14 %s -o %t && %t > %t.plain
// RUN: %build %strict -std=c++14 %s -o %t && %record %t | diff %t.plain - && %notes 10
#include "Inputs/engine.h"
#include <cstdio>
#include <functional>
#include <type_traits>

struct Traced {
  int Calls = 0;
  Traced() { std::puts("made"); }
  Traced(const Traced &) { std::puts("copied"); }
  Traced(Traced &&) noexcept { std::puts("moved"); }
  ~Traced() { std::printf("destroyed after %d calls\n", Calls); }
  explicit operator bool() const { return std::puts("tested"); }
  void operator()() { ++Calls, app::note("q:ran"); }
};
struct ByValue {};
struct Keeps {};
struct InPlace {};
struct Declines {};
template <bool IsTemporary> struct Passes {};
struct Pool {
  template <class F> static void submit(F Work, ByValue) { Work(); }
  template <class F> static void submit(F &&Work, Keeps) {
    std::decay_t<F> Kept(std::forward<F>(Work));
    std::decay_t<F> Moved(std::move(Kept));
    Moved();
  }
  template <class F> static void submit(F &&Work, InPlace) { Work(); }
  template <class F> static void submit(F &&, Declines) {}
  template <class F> static void submit(F Work, Passes<true>) { Work(Traced()); }
  template <class F> static void submit(F Work, Passes<false>) {
    Traced Named;
    Work(Named);
  }
  static void submit(std::function<void(Traced)> Work, int) { Work(Traced()); }
  template <class F> static void submit(const F &Work, char) { std::move(Work)(); }
};

template <class How> void each() {
  Traced Named;
  Pool::submit(Traced(), How());
  Pool::submit(Named, How());
  Pool::submit(std::move(Named), How());
  std::puts("next");
}

struct Qualified {
  void operator()() const & { std::puts("const &"); }
  void operator()() const && { std::puts("const &&"); }
};
struct Particular {
  Particular() = default;
  Particular(Particular &) { std::puts("copied from non-const"); }
  Particular(const Particular &) { std::puts("copied from const"); }
  void operator()() const {}
};

void passArguments() {
  auto Takes = [](Traced) {};
  Pool::submit(Takes, Passes<true>()), Pool::submit(Takes, Passes<false>());
  Pool::submit(std::function<void(Traced)>(Takes), 0);
  Pool::submit(Qualified(), 'c');
  Particular Named;
  Pool::submit(Named, Keeps());
}

int main() {
  app::request("q", [] {
    each<ByValue>(), each<Keeps>(), each<InPlace>(), each<Declines>();
    passArguments();
    const Traced Constant;
    Pool::submit(Constant, Keeps());
  });
}
