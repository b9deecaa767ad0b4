// With no log, a job reads its own compiles and its tasks', even those of a
// task that outlives it. A job inside it keeps its own.
// RUN: %build %s -o %t && %t 2>&1 | count 0

#include "Inputs/pool.h"
#include <cassert>
#include <future>
#include <tasktrail/tasktrail.h>

using namespace std::chrono_literals;

int main() {
  tasktrail::enable();
  assert(!tasktrail::currentJob());
  tasktrail::JobView Kept;
  std::promise<void> Closed;
  {
    app::Pool Workers(1);
    {
      tasktrail::Job Job("query");
      assert(Job.compileTime() == 0ns);
      app::compile("plan", 2000);
      app::request("inner", [] {
        app::compile("other", 100);
        assert(tasktrail::currentJob().compileCount() == 1);
      });
      Workers.submit("late", [&] {
        Closed.get_future().wait();
        app::compile("plan", 3000);
      });
      Kept = Job;
    }
    Closed.set_value();
  }
  app::compile("jobless", 100);
  assert(Kept.compileCount() == 2 && Kept.ownCompiles().Count == 1);
  assert(Kept.ownCompileTime() > 1900us && Kept.recompileTime() > 2900us);
  assert(Kept.compileTime() == Kept.ownCompileTime() + Kept.recompileTime());
  assert(tasktrail::processCompiles().Count == 4);
  assert(tasktrail::compilesOutsideJobs().Count == 1);
}
