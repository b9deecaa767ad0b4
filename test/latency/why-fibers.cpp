// A fiber that is switched out is suspended, and `why` follows the fiber that it
// waits for.
// REQUIRES: boost-fiber
// RUN: %build -w %s -o %t -lboost_fiber -lboost_context && %truth %t

#include "Inputs/truth.h"
#include <boost/coroutine2/coroutine.hpp>
#include <boost/fiber/fiber.hpp>
#include <boost/fiber/operations.hpp>
using namespace std::chrono_literals;
using truth::work;

static void joined() {
  truth::Path Path("joined");
  Path.request([&] {
    boost::this_fiber::sleep_for(40ms);
    Path.was("suspended");
    boost::fibers::fiber([&] {
      work(60);
      Path.was("run");
      boost::this_fiber::sleep_for(40ms);
      Path.was("suspended");
    }).join();
  });
}

/// The other stack never finishes, and only hands the thread back.
static void generated() {
  truth::Path Path("generated");
  Path.request([&] {
    boost::coroutines2::coroutine<int>::pull_type Next([](auto &Yield) {
      for (;; Yield(1))
        work(40);
    });
    Next();
    Path.was("run");
  });
}

int main() {
  joined();
  generated();
}
