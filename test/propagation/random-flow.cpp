// Property: in random programs of spawns, nested jobs, coroutines, fibers,
// exceptions and longjmps, every note is in the job that the program knows it
// to be in, just what failed is marked so, and the sums hold.
// RUN: clang -O1 -c %S/Inputs/errors.c -o %t.o
// RUN: %build -O1 %s %t.o -o %t
// RUN: for seed in 1 2 3 4; do %record %t $seed > %t.truth && \
// RUN:   python3 %S/Inputs/truth.py %t.log < %t.truth || exit 1; done

#include "Inputs/errors.h"
#include "Inputs/hop.h"
#include <atomic>
#include <cstdio>
#include <list>
#include <random>
#include <tasktrail/annotations.h>
#include <ucontext.h>

/// What the program knows of a job. Whatever starts counts as failed until it
/// has returned.
struct Truth {
  std::string Name;
  std::atomic<int> Failed, Tasks, FailedTasks, Compiles, FailedCompiles;
};
struct Fiber;

/// Where the program is. An error goes to Handler, or is thrown if that is null.
struct Place {
  Truth *Job;
  int Depth;
  std::minstd_rand Random;
  Fiber *On = nullptr;
  __jmp_buf_tag *Handler = nullptr;

  Place inner() {
    return {Job, Depth - 1, std::minstd_rand(Random() / 3), On, Handler};
  }
  Place elsewhere() { return {Job, Depth - 1, std::minstd_rand(Random() / 3)}; }
};

struct Fiber {
  Place Start;
  bool Done = false;
  ucontext_t Self, Caller;
  char Stack[1 << 18];
};

static app::Pool *Pool;
static std::atomic<int> Pending;
static std::mutex Lock;
static std::list<Truth> Jobs;
static std::vector<Fiber *> Ready;

static void act(Place At);

static void fail(Place At) {
  if (!At.Handler)
    throw 0;
  // On a fiber, a jump is noticed for certain only if the plugin sees it.
  if (At.On || At.Random() % 2)
    longjmp(At.Handler, 1);
  raiseError(At.Handler);
}

/// Acts, and stops any error.
static void guard(Place At) {
  jmp_buf Back;
  switch (At.Random() % 3) {
  case 0:
    At.Handler = Back;
    if (!setjmp(Back))
      act(At);
    return;
  case 1:
    return protect(
        [](jmp_buf To, void *Data) {
          Place Inside = *static_cast<Place *>(Data);
          Inside.Handler = To;
          act(Inside);
        },
        &At);
  default:
    At.Handler = nullptr;
    try {
      act(At);
    } catch (int) {
    }
  }
}

TASKTRAIL_COMPILE("engine: plan") static void plan(Place At) {
  if (At.Random() % 3 == 0)
    fail(At);
}

static app::Detached roam(Place At) {
  for (int Hops = 0; Hops != 2; ++Hops) {
    co_await app::Hop(*Pool);
    guard(At.elsewhere());
  }
  --Pending;
}

static void runFiber(Fiber *Own) {
  guard(Own->Start);
  Own->Done = true;
}

static void makeReady(Fiber *Waiting) {
  std::lock_guard Guard(Lock);
  Ready.push_back(Waiting);
}

static void startFiber(Place At) {
  auto *Made = new Fiber;
  Made->Start = At;
  Made->Start.On = Made;
  getcontext(&Made->Self);
  Made->Self.uc_stack = {Made->Stack, 0, sizeof Made->Stack};
  Made->Self.uc_link = &Made->Caller;
  makecontext(&Made->Self, reinterpret_cast<void (*)()>(runFiber), 1, Made);
  makeReady(Made);
}

/// Runs any job's fiber, on this thread, until it yields.
static void resumeFiber() {
  std::unique_lock Guard(Lock);
  if (Ready.empty())
    return;
  Fiber *Next = Ready.back();
  Ready.pop_back();
  Guard.unlock();
  swapcontext(&Next->Caller, &Next->Self);
  if (!Next->Done)
    return makeReady(Next);
  delete Next;
  --Pending;
}

static void runJob(Place At) {
  {
    std::lock_guard Guard(Lock);
    At.Job = &Jobs.emplace_back(std::to_string(Jobs.size()), 1, 1, 1);
  }
  app::request(At.Job->Name, [&] { act(At); });
  --At.Job->Failed, --At.Job->FailedTasks;
}

static void step(Place &At) {
  Truth &Job = *At.Job;
  switch (At.Random() % 11) {
  case 0:
    ++Pending, ++Job.Tasks;
    return Pool->submit("pooled",
                        [Child = At.elsewhere()] { guard(Child), --Pending; });
  case 1:
    ++Job.Tasks, ++Job.FailedTasks;
    app::runNow("inline", [Child = At.inner()] { act(Child); });
    return void(--Job.FailedTasks);
  case 2:
  case 3:
    return runJob(At.inner());
  case 4:
    ++Pending;
    return void(roam(At.elsewhere()));
  case 5:
    ++Pending, ++Job.Tasks;
    return startFiber(At.elsewhere());
  case 6:
  case 7:
    if (At.On)
      return void(swapcontext(&At.On->Self, &At.On->Caller));
    return resumeFiber();
  case 8:
    ++Job.Compiles, ++Job.FailedCompiles;
    plan(At.inner());
    return void(--Job.FailedCompiles);
  case 9:
    return guard(At.inner());
  default:
    return fail(At);
  }
}

static void act(Place At) {
  app::note(At.Job->Name);
  for (int Steps = At.Depth > 0 ? 3 : 0; Steps; --Steps) {
    step(At);
    app::note(At.Job->Name);
  }
}

int main(int, char **Arguments) {
  Truth NoJob;
  {
    app::Pool Three(3);
    Pool = &Three;
    Place Root = {&NoJob, 6, std::minstd_rand(std::atoi(Arguments[1]))};
    for (int Tree = 0; Tree != 40; ++Tree)
      guard(Root.inner());
    while (Pending)
      resumeFiber(), std::this_thread::yield();
  }
  for (const Truth &Job : Jobs)
    std::printf("%s %d %d %d %d %d\n", Job.Name.c_str(), +Job.Failed,
                +Job.Tasks, +Job.FailedTasks, +Job.Compiles,
                +Job.FailedCompiles);
}
