// With keep=last a log has the newest jobs, and all that does not give way.
// RUN: %build -O1 %s -o %t && %record --keep=last --max-size=512K %t 100
// RUN: test $(cat %t.log/* | wc -c) -le 524288
// RUN: %rows summary %t.log '0 < overwritten_ns < wall_ns, problems' | grep -x 'True {}'
// RUN: tasktrail where lower %t.log
// RUN: %rows stages %t.log '(spawned, started) if stage == "step" else None' | grep -x '60000 60000'

// Idle threads hold back no old job, and still record when they wake.
// RUN: %rows jobs %t.log 'name if name[0] != "r" else None' | sort | uniq -c | xargs \
// RUN:   | grep -x '1 awaiting 1 blocked 1 long 1 parked 100 woken'
// RUN: %rows jobs %t.log '{row.tasks for row in rows if row.name[0] == "r"}, len(rows) > 3000' \
// RUN:   | grep -x '{2} True'

// A long job keeps its start, with a warning about the rest.
// RUN: %rows jobs %t.log --job=long 'start_ns > 0, state, "tasks" in lower_bounds' 2>&1 | FileCheck %s --check-prefix=LONG
// LONG: [jobs_partly_overwritten]
// LONG: True done True

// A coroutine whose earlier slices are gone was not queued in that time.
// RUN: tasktrail why parked %t.log 2>&1 | FileCheck %s --check-prefix=PARKED
// PARKED-DAG: queued 0,
// PARKED-DAG: note: the log lacks the job's first

// A task that outlives its job's name is not passed off as work of no job.
// RUN: %rows tasks %t.log 'job if stage is None and slices else None' | grep -xF '(name lost)'

// RUN: not tasktrail stuck --older-than=0s %t.log | FileCheck %s

// More threads than the tables have room for are a problem, but stop nothing.
// RUN: %record --keep=last --max-size=64K %t 300 2>&1 | grep 'cannot give way'
// RUN: test $(cat %t.log/* | wc -c) -le 65536
// RUN: %rows stages %t.log 'started if stage == "step" else None' | grep -x 60000
// RUN: %rows summary %t.log 'sorted(problems)' | grep -xF "['job_table_full', 'size_limit']"

#include "Inputs/coroutine.h"
#include "Inputs/pool.h"
#include <latch>

REGISTER_UDF(lower);

static app::Detached hang() {
  // CHECK: awaiting{{.*}}suspended
  // CHECK: ring.cpp:[[@LINE+1]]
  co_await std::suspend_always();
}

struct Park : std::suspend_always {
  static inline std::coroutine_handle<> Parked;
  void await_suspend(std::coroutine_handle<> Self) { Parked = Self; }
};
static app::Detached park() { co_await Park(); }

static void serve(int From, int To) {
  for (int Step = From; Step != To; ++Step)
    app::request("r" + std::to_string(Step),
                 [] { app::runNow("step", [] {}); });
}

int main(int, char **Arguments) {
  int Threads = atoi(Arguments[1]);
  std::latch Asleep(Threads + 1), Wake(1), Awake(Threads);
  app::request("awaiting", [] { hang(); });
  app::request("parked", [] { park(); });
  auto *Stuck = new app::Pool(1);
  app::request("blocked", [&] {
    // CHECK: blocked{{.*}}blocked
    // CHECK: ring.cpp:[[@LINE+4]]
    // CHECK: ring.cpp:[[@LINE+1]]
    Stuck->submit("hang", [&] {
      Asleep.count_down();
      std::latch(1).wait();
    });
  });

  app::Pool Idle(Threads), Late(1);
  for (int Thread = 0; Thread != Threads; ++Thread)
    Idle.post([&] {
      app::request("early", [] {});
      Asleep.count_down();
      Wake.wait();
      app::request("woken", [] {});
      Awake.count_down();
    });
  Asleep.wait();
  serve(0, 20000);
  Late.post([&] { Wake.wait(); });
  app::request("queued", [&] { Late.submit("late", [] {}); });
  serve(20000, 40000);
  app::request("long", [&] {
    serve(40000, 60000);
    Wake.count_down();
    Awake.wait();
  });
  Park::Parked.resume();
}
