// Once the chosen tasks are over, the thread stops being interrupted.
// REQUIRES: perf
// RUN: %build %s -o %t && %record --stages=work --task-limit=1 %t | FileCheck %s
// CHECK: during: 1
// CHECK: after: 0

#include "Inputs/engine.h"
#include <cstdio>
#include <fstream>

static void showEvents(const char *When) {
  int Count = 0;
  std::ifstream Maps("/proc/self/maps");
  for (std::string Line; std::getline(Maps, Line);)
    Count += Line.find("[perf_event]") != Line.npos;
  std::printf("%s: %d\n", When, Count);
}

int main() {
  app::runNow("work", [] { showEvents("during"); });
  app::runNow("work", [] { app::burn(200000); });
  showEvents("after");
}
