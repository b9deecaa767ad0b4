// Tasks in static destructors, in a library that is torn down after the
// runtime, and on a thread that is still running at exit are logged without
// damage.
// RUN: %plain -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %build %s %t.so -o %t && %record %t
// RUN: %rows jobs %t.log name | FileCheck %s
// CHECK: static destructor
// CHECK: after the runtime
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=CLEAN
// CLEAN: {}

#ifdef LIBRARY
void (*AtUnload)();
[[gnu::destructor]] static void unload() { AtUnload(); }
#else
#include "Inputs/pool.h"
#include <atomic>
#include <unistd.h>

extern void (*AtUnload)();
static std::atomic<long> Steps;

static void letThreadRun() {
  for (long Goal = Steps + 20000; Steps < Goal;)
    usleep(100);
}

static struct Late {
  ~Late() { app::request("static destructor", letThreadRun); }
} Instance;

int main() {
  AtUnload = [] { app::request("after the runtime", letThreadRun); };
  std::thread([] {
    for (;; ++Steps)
      app::runNow("outlives", [] {});
  }).detach();
}
#endif
