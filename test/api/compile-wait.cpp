// Being blocked is a compile wait only while another thread compiles with that
// engine, and the wait is no longer than that compile.
// RUN: %build %s -o %t && %t

#include "Inputs/pool.h"
#include "Inputs/wait.h"
#include <cassert>
#include <tasktrail/tasktrail.h>

using namespace std::chrono_literals;

static tasktrail::CompileFigures waitWhile(const char *Engine) {
  tasktrail::Job Job("query");
  app::waitFor([&] {
    std::thread([&] {
      std::this_thread::sleep_for(20ms);
      tasktrail::CompileScope Compiling(Engine);
      std::this_thread::sleep_for(20ms);
    }).join();
  });
  return Job.compiles();
}

int main() {
  tasktrail::enable();
  assert(waitWhile("another engine").WaitTime == 0ns);
  tasktrail::CompileFigures Same = waitWhile("expr");
  assert(Same.WaitTime > 19ms && Same.WaitTime < Same.Time + 10ms);

  tasktrail::Job Alone("alone");
  app::waitFor([] {
    app::compile("plan", 1000);
    std::this_thread::sleep_for(1ms);
  });
  tasktrail::CompileScope Outer("expr");
  app::runNow("inside",
              [] { app::waitFor([] { std::this_thread::sleep_for(1ms); }); });
  assert(Alone.compileWaitTime() == 0ns);
}
