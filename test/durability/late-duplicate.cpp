// Among many held keys, only a true duplicate starts the run, and it names the first add.
// RUN: %build %s -o %t && rm -rf %t.log
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log %t 2>&1 | FileCheck %s --check-prefix=HELD
// RUN: not ls %t.log
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log %t again
// RUN: not tasktrail duplicates %t.log | FileCheck %s
// HELD: no log was written

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main(int Count, char **) {
  // CHECK: udf key7 {{.*}}.cpp:[[@LINE+2]] {{.*}}.cpp:[[@LINE+4]]
  for (int I = 0; I != 20000; ++I)
    app::addFunction("key" + std::to_string(I));
  if (Count > 1)
    app::addFunction("key7");
  return tasktrail::where("udf", "key7").size() != size_t(Count) ||
         tasktrail::where("udf", "key19999").size() != 1;
}
