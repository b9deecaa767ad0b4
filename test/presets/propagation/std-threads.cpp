// A standard thread is a task however it is made, and a jthread still gets its
// stop token.
// RUN: %build %strict %s -o %t && %t && %record %t && %trails

#include "Inputs/engine.h"
#include <cassert>
#include <future>
#include <optional>
#include <thread>
#include <vector>
using app::note;

static void say(const char *Text) { note(Text); }

struct Service {
  void serve(std::unique_ptr<std::string> Text) { note(*Text); }
};

static void threads() {
  Service Server;
  auto Text = std::make_unique<std::string>("member");
  // CHECK-DAG: member: q > [[#@LINE+1]]
  std::thread(&Service::serve, &Server, std::move(Text)).join();
  std::vector<std::thread> Threads;
  // CHECK-DAG: emplace_back: q > [[#@LINE+1]]
  Threads.emplace_back(say, "emplace_back").join();
  // CHECK-DAG: make_unique: q > [[#@LINE+1]]
  std::make_unique<std::thread>([] { note("make_unique"); })->join();
  std::optional<std::jthread> Optional;
  // CHECK-DAG: no token: q > [[#@LINE+1]]
  Optional.emplace([] { note("no token"); });
  // CHECK-DAG: stopped: q > [[#@LINE+1]]
  std::jthread Stoppable([](std::stop_token Stop) {
    while (!Stop.stop_requested())
      std::this_thread::yield();
    note("stopped");
  });

  // CHECK-DAG: async: q > [[#@LINE+1]]
  assert(std::async([] { return note("async"), 7; }).get() == 7);
  // CHECK-DAG: deferred: q > [[#@LINE+1]]
  auto Lazy = std::async(std::launch::deferred, say, "deferred");
  app::request("getter", [&] { Lazy.get(); });
}

int main() { app::request("q", threads); }
