// A selection that matched nothing is reported, with the stages that existed.
// RUN: %build %s -o %t
// RUN: %record --stages=scan,jion %t 2>&1 | FileCheck %s
// CHECK: no task matched the stage selection jion; the stages were: scan, join
// RUN: %record --jobs=absent %t 2>&1 | FileCheck %s --check-prefix=JOBS
// JOBS: no task matched the selection absent; the stages were: scan, join
// RUN: %record --stages=scan %t 2>&1 | not grep matched

#include "Inputs/engine.h"

int main() {
  app::runNow("scan", [] {});
  app::runNow("join", [] {});
}
