// A Boost.Context fiber keeps its task on any thread, even while it is unwound
// because it was destroyed unfinished.
// REQUIRES: boost-context
// RUN: %build %strict %s -o %t -lboost_context && %t && %record %t && %trails
// RUN: %build %strict -O2 %s -o %t -lboost_context && %record %t && %trails

#include "Inputs/engine.h"
#include <boost/context/continuation.hpp>
#include <boost/context/fiber.hpp>
#include <boost/coroutine2/coroutine.hpp>
#include <thread>
using app::note;
using namespace boost::context;

static fiber body(fiber &&Caller) {
  struct Guard {
    ~Guard() { note("unwound"); }
  } OnStack;
  for (;;) {
    note("turn");
    Caller = std::move(Caller).resume();
  }
}

int main() {
  fiber Endless, Unstarted;
  // CHECK-DAG: turn: maker > [[#@LINE+2]]
  // CHECK-DAG: unwound: maker > [[#@LINE+1]]
  app::request("maker", [&] { Endless = fiber(body); });
  auto Resume = [&] { Endless = std::move(Endless).resume(), note("back"); };
  // CHECK-DAG: back: [[#@LINE+2]] | resumer
  app::request("resumer", Resume);
  std::thread(Resume).join();
  app::request("destroyer", [&] {
    Unstarted = fiber(std::allocator_arg, fixedsize_stack(), body);
    Endless = {}, Unstarted = {};
    // CHECK-DAG: destroyed: destroyer
    note("destroyed");
  });

  app::request("q", [] {
    // CHECK-DAG: callcc: q > [[#@LINE+1]]
    callcc([](continuation &&C) { return note("callcc"), std::move(C); });
    using Numbers = boost::coroutines2::coroutine<int>;
    // CHECK-DAG: generator: q > [[#@LINE+1]]
    Numbers::pull_type Source([](auto &Yield) { Yield(1), note("generator"); });
    // CHECK-DAG: got 1: q
    for (int Number : Source)
      note("got " + std::to_string(Number));
  });
}
