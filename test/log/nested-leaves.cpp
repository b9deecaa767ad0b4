// The reader works out the end of a slice from those around it. Its figures for
// each task add up to the stage's, which the runtime keeps apart from them.
// RUN: %build -O1 %s -o %t
// RUN: for options in --detail=trace "--stages=s1,s2 --task-limit=3000"; do \
// RUN:   %record $options %t && python3 %S/Inputs/run-times.py %t.log; \
// RUN: done | FileCheck %s
// CHECK:      s0 s1 s2 s3
// CHECK-NEXT: s1 s2

#include "Inputs/engine.h"
#include <random>
#include <tasktrail/tasktrail.h>

static std::mt19937 Random(7);

static void nest(int Depth) {
  static const char *const Stages[] = {"s0", "s1", "s2", "s3"};
  for (int Left = Depth == 6 ? 0 : Random() % 4; Left; --Left) {
    auto Inner = [Depth] { nest(Depth + 1); };
    unsigned Choice = Random() % 40;
    if (Choice == 0) {
      app::runNow("paused",
                  [] { tasktrail::disable(), nest(5), tasktrail::enable(); });
    } else if (Choice == 1) {
      tasktrail::CompileScope Compiling("expr", "label");
      Inner();
    } else if (Choice < 8) {
      app::request("job", Inner);
    } else {
      app::runNow(Stages[Choice % 4], Inner);
    }
  }
}

int main() {
  for (int Round = 0; Round != 300; ++Round)
    nest(0);
}
