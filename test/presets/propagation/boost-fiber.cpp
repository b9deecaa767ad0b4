// Fibers that take turns on a thread keep their jobs, however they block.
// REQUIRES: boost-fiber
// RUN: %build -w %s -o %t -lboost_fiber -lboost_context && %record %t
// RUN: %notes 16 && tasktrail summary --strict %t.log

#include "Inputs/engine.h"
#include <boost/fiber/all.hpp>
namespace fibers = boost::fibers;
using app::note;

static fibers::mutex Lock;
static fibers::barrier Both(2);

static void takeTurns(const std::string &Job) {
  boost::this_fiber::yield();
  note(Job + ":yielded");
  {
    std::lock_guard Guard(Lock);
    note(Job + ":locked");
    boost::this_fiber::sleep_for(std::chrono::milliseconds(1));
    note(Job + ":slept");
  }
  Both.wait();
  note(Job + ":met");
  fibers::async([&] { note(Job + ":async"); }).get();
  fibers::fiber(fibers::launch::dispatch, [&] {
    note(Job + ":dispatched");
  }).join();
  note(Job + ":joined");
}

int main() {
  fibers::fiber Spawned;
  app::request("a", [&] { Spawned = fibers::fiber(takeTurns, "a"); });
  fibers::fiber Outer([] { app::request("b", [] { takeTurns("b"); }); });
  app::request("c", [&] { Spawned.join(), note("c:joined"); });
  Outer.join();
  note(":end");
}
