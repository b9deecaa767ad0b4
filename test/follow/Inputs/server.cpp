// Serves the commands of standard input, and answers each with a line.

#include "Inputs/coroutine.h"
#include "Inputs/pool.h"
#include <atomic>
#include <future>
#include <iostream>
#include <random>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

static std::mt19937 Random(1);
static int Served;
static std::vector<app::Gate *> Gates;

static app::Detached awaitGate(std::string Name) {
  tasktrail::Job Request(Name, {.Group = "coroutine"});
  app::Gate Shut;
  Gates.push_back(&Shut);
  co_await Shut;
  tasktrail::count("resumed");
}

static void openGates() {
  for (app::Gate *Each : std::exchange(Gates, {}))
    Each->open();
}

static void spawnTree(app::Pool &Workers, unsigned Shape) {
  for (; Shape & 3; Shape >>= 2)
    Workers.submit("branch", [&Workers, Shape] {
      tasktrail::count("rows", 2);
      if (Shape & 16)
        app::runNow("leaf", [] { app::compile("plan", 0); });
      spawnTree(Workers, Shape >> 4);
    });
}

static void serveAny(app::Pool &Workers) {
  std::string Name = "r" + std::to_string(Served++);
  unsigned Shape = Random() % 512, Kind = Random() % 200;
  if (Kind == 0)
    return void(awaitGate(Name));
  try {
    app::request(Name, [&] {
      spawnTree(Workers, Shape);
      tasktrail::event("served", Name);
      if (Kind == 1)
        std::thread([] { app::compile("own", 0); }).join();
      if (Kind == 2)
        std::thread([] { usleep(200); }).detach();
      if (Kind == 3)
        app::request("inner " + Name, [] {});
      if (Kind == 4)
        throw 1;
    });
  } catch (int) {
  }
}

int main() {
  // It outlives main, so that a job can be left running in it.
  auto &Workers = *new app::Pool(3);
  std::string Command, Name;
  for (int Count; std::cin >> Command >> Name >> Count;) {
    if (Command == "mixed")
      while (Count--)
        serveAny(Workers);
    if (Command == "quick")
      while (Count--)
        app::request(Name + std::to_string(Served++),
                     [] { tasktrail::event("step"); });
    if (Command == "slow")
      app::request(Name, [&] {
        tasktrail::event("begun", Name);
        for (int Step = 0; Step != Count; ++Step) {
          tasktrail::count("steps");
          usleep(10000);
        }
      });
    if (Command == "hang") {
      std::atomic<bool> Begun = false;
      app::request(Name, [&] {
        tasktrail::event("begun", "hang");
        Workers.submit("hang", [&Begun] {
          Begun = true;
          std::promise<void> Never;
          Never.get_future().wait();
        });
      });
      while (!Begun)
        usleep(1000);
    }
    if (Command == "drop")
      app::request(Name, [] { app::Pool(0).submit("dropped", [] {}); });
    if (Command == "await")
      awaitGate(Name);
    if (Command == "open")
      openGates();
    std::cout << Served << std::endl;
  }
  // Lets the queue and the detached threads run out.
  std::promise<void> Drained;
  Workers.post([&] { Drained.set_value(); });
  Drained.get_future().wait();
  usleep(100000);
}
