// Property: with random hops, nested and throwing compiles, waits, and tasks
// run inside compiles, every job has exactly the compiles that it made, no task
// has more compile and wait time than run time, and the parts add up to the
// whole.
// RUN: %build -O1 %s -o %t
// RUN: for seed in 1 2 3; do %record %t $seed > %t.out && \
// RUN:   %rows jobs %t.log 'name, compile_count' | sort | diff - <(sort %t.out) && \
// RUN:   %rows tasks %t.log 'sum(row.compile_ns for row in rows)' > %t.sum && \
// RUN:   %rows summary %t.log "problems, unattributed_compile_ns > 0, \
// RUN:     abs(compile_ns - unattributed_compile_ns - $(cat %t.sum)) < compiles" && \
// RUN:   %rows tasks %t.log 'any(row.compile_wait_ns for row in rows), \
// RUN:     all(r.compile_ns + r.compile_wait_ns <= r.run_ns for r in rows)' && \
// RUN:   %rows stages %t.log 'all(row.compile_ns <= row.run_ns for row in rows)'; \
// RUN: done | xargs -n6 | FileCheck %s
// CHECK-COUNT-3: {} True True True True True

#include "Inputs/hop.h"
#include "Inputs/wait.h"
#include <atomic>
#include <cassert>
#include <cstdio>
#include <latch>
#include <random>
#include <tasktrail/tasktrail.h>

constexpr int Jobs = 40;
static std::atomic<uint64_t> Made[Jobs];
static tasktrail::JobView Views[Jobs];

static void act(std::minstd_rand &Random, int Job, bool Compiling, int Depth) {
  app::burn(20);
  if (!Depth)
    return;
  switch (Random() % 4) {
  case 0:
  case 1:
    try {
      Made[Job] += !Compiling;
      tasktrail::CompileScope Scope("expr", std::to_string(Random() % 9));
      act(Random, Job, true, Depth - 1);
      if (Random() % 4 == 0)
        throw 0;
    } catch (int) {
    }
    break;
  case 2:
    app::runNow("nested", [&] { act(Random, Job, false, Depth - 1); });
    break;
  default:
    app::waitFor([&] {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
      act(Random, Job, Compiling, Depth - 1);
    });
  }
}

static app::Detached query(int Job, unsigned Seed, app::Pool *Pools,
                           std::latch &Done) {
  {
    std::minstd_rand Random(Seed);
    tasktrail::Job Scope("job" + std::to_string(Job));
    Views[Job] = Scope;
    for (int Step = 0; Step != 8; ++Step) {
      act(Random, Job, false, 4);
      Pools[Random() % 2].submit(
          "child", [Job, Own = Random]() mutable { act(Own, Job, false, 3); });
      co_await app::Hop(Pools[Random() % 2]);
    }
  }
  Done.count_down();
}

int main(int, char **Arguments) {
  std::mt19937 Seeds(std::atoi(Arguments[1]));
  {
    std::latch Done(Jobs);
    app::Pool Pools[] = {app::Pool(2), app::Pool(1)};
    for (int Job = 0; Job != Jobs; ++Job)
      query(Job, Seeds(), Pools, Done);
    app::compile("unattributed", 100);
    Done.wait();
  }
  std::chrono::nanoseconds Sum = tasktrail::compilesOutsideJobs().Time;
  for (int Job = 0; Job != Jobs; ++Job) {
    assert(Views[Job].compileCount() == Made[Job]);
    Sum += Views[Job].compileTime();
    std::printf("job%d %lu\n", Job, Made[Job].load());
  }
  assert(Sum == tasktrail::processCompiles().Time);
}
