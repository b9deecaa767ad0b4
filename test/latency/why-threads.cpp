// `why` follows std::async, threads, a hand-written pool, coroutines and another
// job's compile, and passes by work that the job did not wait for.
// RUN: %build %s -o %t && %truth %t
// RUN: %rows why shared %t.log 'kind == "compile_wait" and (compiled_by, what) or None' | FileCheck %s --check-prefix=SHARED
// RUN: tasktrail why pooled %t.log | FileCheck %s
// RUN: not tasktrail why poled %t.log 2>&1 | FileCheck %s --check-prefix=TYPO
// A selection chooses the job, and takes nothing from its path.
// RUN: tasktrail why shared %t.log > %t.whole && tasktrail why shared %t.log --job=shared | diff %t.whole -
// RUN: tasktrail why async %t.log > %t.whole
// RUN: %rows jobs %t.log --job=async 'f"{start_ns / 1e9 + 0.001:f}-{start_ns / 1e9 + 0.002:f}"' > %t.start
// RUN: xargs -I@ tasktrail why async %t.log --seconds=@ < %t.start | diff %t.whole -

// SHARED: owner expr filter
// TYPO: there is no job 'poled'; did you mean 'pooled'?

#include "Inputs/coroutine.h"
#include "Inputs/pool.h"
#include "Inputs/truth.h"
#include <future>
using namespace std::chrono_literals;
using truth::work;

static void async() {
  truth::Path Path("async");
  Path.request([&] {
    auto Quick = std::async(std::launch::async, [] { work(20); });
    work(40);
    Path.was("run");
    auto Slow = std::async(std::launch::async, [&] {
      Path.was("queued");
      truth::compile("plan", 100);
      Path.was("compile");
      std::this_thread::sleep_for(80ms);
      Path.was("blocked");
    });
    Quick.get();
    Slow.get();
    Path.was("blocked");
    work(40);
    Path.was("run");
  });
}

// CHECK: pooled (t{{[0-9]+}}) took
// CHECK: queued {{.*}}why-threads.cpp:[[@LINE+10]]
// CHECK: compile {{.*}}why-threads.cpp:[[@LINE+11]] {{.*}} expr scan
// CHECK: run {{.*}}, compile {{.*}}, compile_wait 0, queued {{.*}}, blocked {{.*}}, suspended 0
static void pooled() {
  truth::Path Path("pooled");
  std::promise<void> Done;
  app::Pool Pool(1);
  Pool.post([] { work(150); });
  Path.request([&] {
    Path.was("run");
    Pool.submit("scan", [&] {
      Path.was("queued");
      truth::compile("scan", 80);
      Path.was("compile");
      Done.set_value();
      work(60); // It signals in the middle of its work.
    });
    Done.get_future().wait();
    Path.was("blocked");
    work(150);
    Path.was("run");
  });
}

/// The last task is queued behind the job's own, so the path goes through them.
static void behindItself() {
  truth::Path Path("behind");
  std::promise<void> Done;
  app::Pool Pool(1);
  Pool.post([] { work(50); });
  Path.request([&] {
    Path.was("run");
    Pool.submit("plan", [&] {
      Path.was("queued");
      truth::compile("sum", 150);
      Path.was("compile");
    });
    for (int Left = 3; Left--;)
      Pool.submit("scan", [&, Left] {
        work(20);
        Path.was("run");
        if (!Left)
          Done.set_value();
      });
    Done.get_future().wait();
    Path.was("blocked");
  });
}

/// A pause among more short tasks than the walk looks ahead is all that is queued.
static void behindCrowd() {
  truth::Path Path("crowd");
  std::promise<void> Done;
  app::Pool Pool(1);
  Path.request([&] {
    Pool.submit("plan", [] { work(300); });
    for (int Left = 5000; Left--;) {
      if (!Left)
        Pool.post([&] {
          Path.was("run");
          work(10);
          Path.was("queued");
        });
      Pool.submit("row", [&, Left] {
        if (!Left)
          Done.set_value();
      });
    }
    Done.get_future().wait();
    Path.was("blocked");
  });
}

/// Work of no job comes between, so the path does not reach the earlier task.
static void behindAnother() {
  truth::Path Path("between");
  std::promise<void> Done;
  app::Pool Pool(1);
  Path.request([&] {
    Path.was("run");
    Pool.submit("plan", [] { work(40); });
    Pool.post([] { work(150); });
    Pool.submit("scan", [&] {
      Path.was("queued");
      Done.set_value();
    });
    Done.get_future().wait();
    Path.was("blocked");
  });
}

/// No task of the job ends this wait, though one ends during it.
static void outside() {
  truth::Path Path("outside");
  std::promise<void> Done;
  std::jthread Other([&] {
    work(250);
    Done.set_value();
  });
  Path.request([&] {
    std::jthread Helper([] { work(40); });
    Path.was("run");
    Done.get_future().wait();
    Path.was("blocked");
  });
}

static void awaitCode(std::future<void> Code) { Code.wait(); }

/// It is a compile wait whether or not a rule says so.
static void shared(const char *Name, bool ByRule) {
  truth::Path Path(Name);
  std::promise<void> Begun, Code;
  std::jthread Owner([&] {
    app::request("owner", [&] {
      Begun.set_value();
      truth::compile("filter", 200);
      Code.set_value();
    });
  });
  Begun.get_future().wait();
  Path.request([&] {
    work(40);
    Path.was("run");
    if (ByRule)
      awaitCode(Code.get_future());
    else
      Code.get_future().wait();
    Path.was("compile_wait");
  });
}

/// The job's own compile is followed, and is no wait.
static void own() {
  truth::Path Path("own");
  std::promise<void> Code;
  Path.request([&] {
    Path.was("run");
    std::jthread Compiler([&] {
      Path.was("queued");
      truth::compile("join", 150);
      Path.was("compile");
      Code.set_value();
    });
    work(40);
    awaitCode(Code.get_future());
    Path.was("compile_wait");
    work(40);
    Path.was("run");
  });
}

struct Hop : std::suspend_always {
  app::Pool &To;
  bool AsTask;
  void await_suspend(std::coroutine_handle<> Waiter) {
    if (AsTask)
      To.submit("hop", [Waiter] { Waiter.resume(); });
    else
      To.post([Waiter] { Waiter.resume(); });
  }
};

static app::Detached hopper(app::Pool &Pool, truth::Path &Path,
                            std::promise<void> &Done) {
  Path.was("run");
  co_await Hop{{}, Pool, false};
  Path.was("suspended");
  work(50);
  Pool.post([] { work(100); });
  Path.was("run");
  co_await Hop{{}, Pool, true};
  Path.was("queued");
  Done.set_value();
}

static void resumed() {
  truth::Path Path("resumed");
  std::promise<void> Done;
  app::Pool Pool(1);
  Pool.post([] { work(100); });
  Path.request([&] { hopper(Pool, Path, Done); });
  Done.get_future().wait();
}

int main() {
  async();
  pooled();
  behindItself();
  behindCrowd();
  behindAnother();
  outside();
  shared("shared", true);
  shared("cached", false);
  own();
  resumed();
}
