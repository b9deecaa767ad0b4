// A program can ask where a key was registered, with no log.
// RUN: %build %s -o %t && %t | FileCheck %s

#include "Inputs/engine.h"
#include <cstdio>
#include <tasktrail/tasktrail.h>

static void show(const char *Key) {
  const char *States[] = {"active", "shadowed", "removed"};
  for (const tasktrail::Registration &Add : tasktrail::where("udf", Key))
    std::printf("%s:%u %s %s\n", Add.File, Add.Line, Add.Function,
                States[Add.State]);
  std::puts("end");
}

int main() {
  app::addFunction("upper");
  tasktrail::enable();
  // CHECK: where.cpp:[[@LINE+1]] main removed
  app::addFunction("upper");
  app::dropFunction("upper");
  // CHECK-NEXT: where.cpp:[[@LINE+1]] main shadowed
  app::addFunction("upper");
  // CHECK-NEXT: where.cpp:[[@LINE+1]] main active
  app::addFunction("upper");
  app::note("upper");
  // CHECK-NEXT: end
  show("upper");
  // CHECK-NEXT: end
  show("lower");
}
