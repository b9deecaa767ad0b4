// After a kill, each unfinished job has its state and its async stack, and a
// compile in progress shows even outside a job. The summary leads with them.
// RUN: %build %s -o %t
// RUN: %record -- %t; test $? = 137
// RUN: %places stuck %t.log | FileCheck %s --match-full-lines
// RUN: %rows jobs %t.log "name, state, blocked_ns > 0" \
// RUN:   | FileCheck %s --check-prefix=JOBS
// RUN: tasktrail summary %t.log | FileCheck %s --check-prefix=SUMMARY
// RUN: not tasktrail stuck %t.log --older-than=0s --job=waits \
// RUN:   | FileCheck %s --check-prefix=TEXT
// RUN: tasktrail stuck %t.log --older-than=1h
// RUN: tasktrail stuck %t.log --older-than=0s --job=done

#include "Inputs/engine.h"
#include "Inputs/pool.h"
#include <atomic>
#include <csignal>
#include <tasktrail/tasktrail.h>
#include <unistd.h>
#include <utility>

static std::atomic<int> Arrived;

static void hang() {
  std::mutex Mutex;
  std::unique_lock Lock(Mutex);
  auto Never = [&, Counted = false]() mutable {
    Arrived += !std::exchange(Counted, true);
    return false;
  };
  std::condition_variable().wait(Lock, Never); // at: wait
}

static void generate() {
  tasktrail::CompileScope Compile("expr", "a+b"); // at: compile
  for (++Arrived;;)
    pause();
}

static void await(int Count) {
  while (Arrived != Count)
    usleep(100);
}

// CHECK:      waits blocked wait inner outer ?
// CHECK-NEXT: behind pending queued ?
// CHECK-NEXT: compiles running compile thread ?
// CHECK-NEXT: - running compile
// CHECK-NEXT: end

// JOBS:      done done
// JOBS-NEXT: waits blocked True
// JOBS-NEXT: behind pending False
// JOBS-NEXT: compiles running False

// SUMMARY:      3 jobs are unfinished
// SUMMARY-NEXT: JOB STATE AGE AT
// SUMMARY-NEXT: waits blocked {{.*}} in hang: wait (std::condition_variable::wait)
// SUMMARY:      killed by signal 9

// TEXT:      JOB ID STATE AGE STACK
// TEXT-NEXT: waits t{{[0-9]+}} blocked {{.*}} in hang: wait
// TEXT-NEXT: {{^ +[^ ]+}} in main: spawn
// TEXT-NEXT: {{^ +[^ ]+}} in main: spawn
// TEXT-NEXT: {{^ +[^ ]+}} in app::request: job
int main() {
  app::Pool Pool(1);
  app::request("done", [] { std::thread([] {}).join(); });
  app::request("waits", [&] {
    app::runNow("a", [&] {              // at: outer
      Pool.submit("b", [] { hang(); }); // at: inner
    });
  });
  await(1);
  app::request("behind", [&] {
    Pool.submit("c", [] {}); // at: queued
  });
  app::request("compiles", [] {
    std::thread(generate).detach(); // at: thread
  });
  await(2);
  std::thread(generate).detach();
  await(3);
  raise(SIGKILL);
}
