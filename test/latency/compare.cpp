// `jobs --by` sums whole jobs, and `compare` fails on a group that has become
// slower, but not on a second run. Text shortens a long name, and only text.
// RUN: %build %s -o %t && rm -rf %t.old %t.again %t.new
// RUN: tasktrail run -o %t.old %t 1 && tasktrail run -o %t.again %t 1 && tasktrail run -o %t.new %t 40
// RUN: %rows jobs %t.old --by=group 'group, count, p50_ns <= p90_ns <= p99_ns <= max_ns' | sort | FileCheck %s --check-prefix=BY
// RUN: %rows jobs %t.old --by=group --group=/search 'p50_ns, max_ns, slowest' > %t.summed
// RUN: %rows jobs %t.old --group=/search --sort=wall 'rows[12].wall_ns, rows[0].wall_ns, rows[0].id' | diff %t.summed -
// RUN: tasktrail compare %t.old %t.again
// RUN: not tasktrail compare %t.old %t.new --fail-above=50% | FileCheck %s
// RUN: tasktrail compare %t.new %t.old
// RUN: not tasktrail compare %t.old %t.new --fail-above=0.1 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: env COLUMNS=120 tasktrail jobs --by=name %t.old > %t.text
// RUN: grep 'SELECT \(é\)*\.\.\. ' %t.text && env LC_ALL=C.UTF-8 not grep '.\{121\}' %t.text
// RUN: env COLUMNS=120 %rows jobs %t.old --by=name 'len(name)' | grep 307

// BY:      /health 25 True
// BY-NEXT: /search 25 True
// CHECK:   /search {{.*}} slower
// CHECK-NOT: slower
// BAD: --fail-above=0.1: expected a percentage

#include "Inputs/truth.h"
#include <tasktrail/tasktrail.h>

int main(int, char **Arguments) {
  std::string Query = "SELECT ";
  for (int I = 0; I != 300; ++I)
    Query += "é";
  for (int I = 0; I != 25; ++I) {
    {
      tasktrail::Job Job("ping", {.Group = "/health"});
    }
    tasktrail::Job Job(Query, {.Group = "/search"});
    truth::work(std::stol(Arguments[1]));
  }
}
