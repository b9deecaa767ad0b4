// A wrapped handler keeps its strand, its allocator and its hooks.
// REQUIRES: asio, boost-asio
// RUN: %build %strict %s -o %t && %t && %record %t && %trails
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES
// RUN: %build %strict -DBOOST %s -o %t && %t && %record %t && %trails

#include "Inputs/net.h"

static int Allocated, HookAllocated, HookInvoked;

template <class T> struct Counting : std::allocator<T> {
  Counting() = default;
  template <class U> Counting(const Counting<U> &) {}
  T *allocate(size_t N) { return ++Allocated, std::allocator<T>::allocate(N); }
};

struct WithAllocator {
  using allocator_type = Counting<char>;
  allocator_type get_allocator() const noexcept { return {}; }
  void operator()(Error) { note(Allocated ? "allocator" : "lost"); }
};

struct WithHooks {
  friend void *asio_handler_allocate(size_t Size, WithHooks *) {
    return ++HookAllocated, malloc(Size);
  }
  friend void asio_handler_deallocate(void *Memory, size_t, WithHooks *) {
    free(Memory);
  }
  template <class F> friend void asio_handler_invoke(F &Call, WithHooks *) {
    ++HookInvoked, Call();
  }
  void operator()(Error) {
    note(HookAllocated && HookInvoked ? "hooks" : "lost");
  }
};

int main() {
  net::io_context Loop;
  net::steady_timer Timer(Loop);
  auto Strand = net::make_strand(Loop);
  auto OnStrand = [&](Error) {
    note(Strand.running_in_this_thread() ? "strand" : "lost");
  };
  app::request("q", [&] {
    // CHECK-DAG: strand: q > [[#@LINE+1]]
    Timer.async_wait(net::bind_executor(Strand, OnStrand));
    // CHECK-DAG: allocator: q > [[#@LINE+1]]
    Timer.async_wait(WithAllocator());
    // CHECK-DAG: hooks: q > [[#@LINE+1]]
    Timer.async_wait(WithHooks());
  });

  // Completion tokens are left as written, and listed.
  // SITES-DAG: :[[#@LINE+1]] {{.*}}decides the call's result
  std::future<void> Done = Timer.async_wait(net::use_future);
#ifndef BOOST
  // SITES-DAG: :[[#@LINE+1]] {{.*}}result would change
  Timer.async_wait(net::bind_executor(Strand, net::detached));
#endif
  Loop.run();
  Done.get();
}
