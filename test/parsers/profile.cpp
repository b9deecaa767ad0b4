// `profile` gives each profiled stage's functions, the hottest first.
// RUN: %build -g -O1 %s -o %t && %record --task-limit=1 -- %t
// RUN: tasktrail profile %t.log --stage join | FileCheck %s --implicit-check-not=readRows
// CHECK:      STAGE SELF SELF SHARE TOTAL SAMPLES FUNCTION SITE
// CHECK-NEXT: join {{.*}} app::burn {{.*}}engine.h:
// RUN: tasktrail profile %t.log --job q1 --format=csv | grep -E '^join,0,0,[1-9][0-9]*,0,hashRows,'
// RUN: tasktrail profile %t.log --job q1 --format=csv | not grep ^scan
// RUN: tasktrail profile %t.log --stage sort 2>&1 | grep 'there are no such samples'

#include "Inputs/engine.h"

[[clang::optnone]] void hashRows() { app::burn(60000); }
[[clang::optnone]] void readRows() { app::burn(60000); }

int main() {
  app::request("q1", [] { app::runNow("join", [] { hashRows(); }); });
  app::runNow("scan", [] { readRows(); });
}
