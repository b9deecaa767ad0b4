// A callable that a wrapper would copy, allocate or call differently is left
// alone.
// RUN: %plain %s -o %t && %t > %t.plain
// RUN: %build %strict %s -o %t && %record %t | diff %t.plain -
// RUN: tasktrail sites --skipped %t --format=jsonl | FileCheck %s
// CHECK-DAG: copied by a constructor template
// CHECK-DAG: would destroy sooner
// CHECK-DAG: its own operator new or delete
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <thread>

struct Greedy {
  Greedy() = default;
  Greedy(const Greedy &) = default;
  template <class T> Greedy(T &&) { std::puts("template"); }
  void operator()() const {}
};
struct Pooled {
  static void *operator new(size_t Size) { return std::puts("new"), std::malloc(Size); }
  static void *operator new(size_t, void *Place) { return Place; }
  static void operator delete(void *Old) { std::puts("delete"), std::free(Old); }
  void operator()() const {}
  char Bytes[64] = {};
};
struct Loud {
  ~Loud() { std::puts("destroyed"); }
};
struct Pool {
  template <class F> static void submit(F Work, int) { Work(), std::puts("called"); }
  template <class F> static void submit(F Work) { std::function<void()>(std::move(Work))(); }
};

int main() {
  Greedy Named;
  std::thread{Named}.join();
  Pool::submit(Pooled());
  Pool::submit([](const Loud & = Loud()) {}, 0);
}
