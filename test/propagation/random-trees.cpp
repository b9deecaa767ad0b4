// Property: in random trees of jobs, spawns, coroutine hops, nested waits and
// exceptions on several pools, every task has the parent and the job that the
// program itself knows it to have.
// RUN: %build -O1 %s -o %t
// RUN: for seed in 1 2 3 4 5; do %record %t $seed && %lineage || exit 1; done

#include "Inputs/hop.h"
#include <atomic>
#include <future>
#include <random>

/// A task, as the program knows it.
struct Node {
  int Self, Parent, Job, Depth;
  std::minstd_rand Random;

  /// Inputs/lineage.py compares these with the task that made the note.
  void note() const {
    app::note(std::to_string(Self) + " " + std::to_string(Parent) + " " +
              std::to_string(Job));
  }
  Node child() {
    static std::atomic<int> Count;
    return {++Count, Self, Job, Depth - 1, std::minstd_rand(Random() / 3)};
  }
};

static app::Pool *Pools[3];
static std::atomic<int> Pending;
static std::mutex Lock;
/// Work that runs inside whichever task waits next.
static std::vector<std::function<void()>> Stealable;

static void act(Node &At);

/// A thread that ran other jobs' work would be a worker, and leave its own job.
static thread_local bool IsOwnThread;

static void steal() {
  if (IsOwnThread)
    return;
  std::unique_lock Guard(Lock);
  auto Stolen = std::exchange(Stealable, {});
  Guard.unlock();
  for (auto &Work : Stolen)
    Work();
}

/// The work of a new task, which may end by throwing.
static auto workBelow(Node &At) {
  ++Pending;
  return [Child = At.child()]() mutable {
    try {
      act(Child);
    } catch (int) {
      Child.note();
    }
    --Pending;
  };
}

static app::Lazy wander(Node &At, int Hops) {
  co_await app::Hop(*Pools[At.Random() % 3]);
  try {
    act(At);
  } catch (int) {
  }
  if (Hops)
    co_await wander(At, Hops - 1);
  At.note();
}

/// A coroutine is part of the task that made it.
static app::Detached roam(Node At) {
  ++Pending;
  At.Random.discard(7);
  --At.Depth;
  co_await wander(At, At.Random() % 3);
  --Pending;
}

static void step(Node &At) {
  switch (At.Random() % 9) {
  case 0:
  case 1:
    return Pools[At.Random() % 3]->submit("pooled", workBelow(At));
  case 2:
    return std::thread([Work = workBelow(At)]() mutable {
             IsOwnThread = true;
             Work();
           })
        .join();
  case 3: {
    auto Later = std::async(std::launch::deferred, workBelow(At)).share();
    std::lock_guard Guard(Lock);
    return Stealable.push_back([Later] { Later.get(); });
  }
  case 4:
    return steal();
  case 5:
    return void(roam(At));
  case 6:
    return app::runNow("inline",
                       [Child = At.child()]() mutable { act(Child); });
  case 7: {
    Node Job = At.child();
    Job.Job = Job.Self;
    return app::request(std::to_string(Job.Self), [&] { act(Job); });
  }
  default:
    throw 0;
  }
}

static void act(Node &At) {
  At.note();
  for (int Steps = At.Depth > 0 ? 3 : 0; Steps; --Steps) {
    step(At);
    At.note();
  }
}

int main(int, char **Arguments) {
  app::Pool One(1), Two(2), Three(3);
  Pools[0] = &One, Pools[1] = &Two, Pools[2] = &Three;
  Node Root = {0, 0, 0, 5, std::minstd_rand(std::atoi(Arguments[1]))};
  for (int Tree = 0; Tree != 30; ++Tree)
    One.submit("root", workBelow(Root));
  while (Pending) {
    steal();
    std::this_thread::yield();
  }
}
