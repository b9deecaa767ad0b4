// A selection that a forked child met is not reported as unmet by its parent,
// and one that none met names the children's stages.
// RUN: %build %s -o %t
// RUN: %record --stages=scan,join %t 2>&1 | count 0
// RUN: %record --stages=scan,jion %t 2>&1 | FileCheck %s
// CHECK: no task matched the stage selection jion; the stages were: scan, join

#include "Inputs/engine.h"
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

int main() {
  if (!fork()) {
    app::runNow("scan", [] {});
    _exit(0);
  }
  wait(nullptr);
  if (!fork()) {
    app::runNow("join", [] {});
    return 0;
  }
  wait(nullptr);
}
