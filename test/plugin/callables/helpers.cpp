// A callable is left alone if a helper of the callee could tell it from a
// wrapper, and is wrapped if the same helper could not.
// RUN: %plain %s -o %t.plain && %t.plain > %t.expected
// RUN: %build %strict %s -o %t && %record %t | diff - %t.expected
// RUN: tasktrail sites %t | FileCheck %s
#include <cstdio>
#include <deque>
#include <functional>
#include <memory>

template <int> struct Case {};
struct Urgent {};
struct Work : Urgent {
  int priority() const { return 7; }
  void operator()() const {}
};
struct Plain {
  int Count = 0;
  void operator()() const {}
};
struct Counting {
  int Runs = 0;
  void operator()() { ++Runs; }
};

namespace detail {
template <class T> auto priorityOf(const T &X, int) -> decltype(X.priority()) { return X.priority(); }
template <class T> int priorityOf(const T &, long) { return 0; }
template <class T> constexpr bool IsUrgent = std::is_base_of_v<Urgent, T>;
template <class T> struct Weight : std::integral_constant<int, 1> {};
template <> struct Weight<Work> : std::integral_constant<int, 2> {};
template <class T> int cost(const T &) { return 1; }
template <class T> struct Box {
  T Held;
};
} // namespace detail
int cost(const Work &) { return 9; }

struct Small {
  template <class T> Small(T) { static_assert(sizeof(T) <= 8); }
};

struct Pool {
  template <class F> void submit(F X, Case<0>) { show(detail::priorityOf(X, 0)); }
  template <class F> void submit(F, Case<1>) { show(detail::IsUrgent<F>); }
  template <class F> void submit(F, Case<2>) { show(detail::Weight<F>::value); }
  template <class F> void submit(F X, Case<3>) {
    using detail::cost;
    show(cost(X));
  }
  template <class F> void submit(F X, Case<4>) { Queue.emplace_back(X); }
  template <class F> void submit(F &&X, Case<5>) { keep(std::forward<F>(X)); }
  template <class F> void submit(F &&X, Case<6>) {
    Later = [B = detail::Box<F>{std::forward<F>(X)}] { B.Held(); };
  }
  template <class F> void submit(F &&X, Case<7>) {
    ++Count;
    Later = [B = detail::Box<std::decay_t<F>>{std::forward<F>(X)}] { B.Held(); };
  }

  template <class G> void keep(G &&Kept) {
    Later = [&Kept] { Kept(); };
  }
  static void show(int Value) { std::printf("%d\n", Value); }
  using Slot = Small;
  std::deque<Slot> Queue;
  std::function<void()> Later;
  int Count = 0;
};

int main() {
  Pool P;
  P.submit(Work(), Case<0>());  // CHECK: :[[@LINE]] {{.*}} uses the callable's member 'priority' ({{.*}}helpers.cpp:27)
  P.submit(Plain(), Case<0>()); // CHECK-NEXT: :[[@LINE]] {{[^']*$}}
  P.submit(Work(), Case<1>());  // CHECK-NEXT: :[[@LINE]] {{.*}}helpers.cpp:45); 'copies: true' would
  P.submit(Plain(), Case<1>()); // CHECK-NEXT: :[[@LINE]] {{[^']*$}}
  P.submit(Work(), Case<2>());  // CHECK-NEXT: :[[@LINE]] {{.*}} would get another answer
  P.submit(Plain(), Case<2>()); // CHECK-NEXT: :[[@LINE]] {{[^']*$}}
  P.submit(Work(), Case<3>());  // CHECK-NEXT: :[[@LINE]] {{.*}} would call another function
  P.submit(Plain(), Case<3>()); // CHECK-NEXT: :[[@LINE]] {{[^']*$}}
  P.submit([] {}, Case<4>());   // CHECK-NEXT: :[[@LINE]] {{.*}}helpers.cpp:40); 'copies: true' cannot override this
  Counting C;
  P.submit(C, Case<5>()); // CHECK-NEXT: :[[@LINE]] {{.*}} keeps a reference to the callable ({{.*}}helpers.cpp:62)
  P.Later();
  P.submit(C, Case<6>()); // CHECK-NEXT: :[[@LINE]] {{.*}} keeps a reference to the callable ({{.*}}helpers.cpp:54)
  P.Later();
  Pool::show(C.Runs);
  Plain Named;
  P.submit(Named, Case<7>()); // CHECK-NEXT: :[[@LINE]] {{[^']*$}}
  P.Later();
}
