// A query that is suspended while another compiles on its thread is charged
// exactly 0. A per-thread counter, in the same run, charges it all of that.
// RUN: %build %s -o %t && %t | FileCheck %s
// CHECK: idle: tasktrail 0 ns, per-thread counter {{[0-9]{8,} ns}}
// CHECK: busy: tasktrail {{[0-9]{8,} ns}}, per-thread counter {{[0-9]{8,} ns}}

#include "Inputs/hop.h"
#include <cstdio>
#include <latch>
#include <tasktrail/tasktrail.h>

static thread_local long long CompiledOnThread;

static app::Detached query(const char *Name, bool Compiles, app::Pool &Thread,
                           std::latch &Done) {
  tasktrail::Job Job(Name);
  long long Before = CompiledOnThread;
  if (Compiles) {
    CompiledOnThread -= app::nanoseconds();
    app::compile(Name, 20000);
    CompiledOnThread += app::nanoseconds();
  }
  co_await app::Hop(Thread);
  std::printf("%s: tasktrail %lld ns, per-thread counter %lld ns\n", Name,
              static_cast<long long>(Job.compileTime().count()),
              CompiledOnThread - Before);
  Done.count_down();
}

int main() {
  tasktrail::enable();
  std::latch Done(2);
  app::Pool Thread(1);
  Thread.post([&] {
    query("idle", false, Thread, Done);
    query("busy", true, Thread, Done);
  });
  Done.wait();
}
