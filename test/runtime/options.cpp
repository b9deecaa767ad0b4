// A bad option is one line that names it, and the program runs unrecorded.
// RUN: %build %s -o %t && rm -rf %t.log
// RUN: for option in stages=- stages=-4 jobs=a,4- stages=4-3 stages=, \
// RUN:     seconds=x ranks=0-x task_limit=many callers=65 max_size=1X \
// RUN:     detail=all colour=red stages=a.cpp:7 "stages='a"; do \
// RUN:   TASKTRAIL_OPTIONS="dir=%t.log:$option" %t; \
// RUN: done 2>&1 | FileCheck %s --implicit-check-not=tasktrail:
// RUN: not test -e %t.log
// CHECK: tasktrail: TASKTRAIL_OPTIONS: bad option stages=-: a range needs both
// CHECK-NEXT: ran
// CHECK: tasktrail: {{.*}} stages=-4: a range needs both
// CHECK: tasktrail: {{.*}} jobs=a,4-: a range needs both
// CHECK: tasktrail: {{.*}} stages=4-3: a range must not end before it starts
// CHECK: tasktrail: {{.*}} stages=,: the list names nothing
// CHECK: tasktrail: {{.*}} seconds=x: expected numbers
// CHECK: tasktrail: {{.*}} ranks=0-x: expected numbers
// CHECK: tasktrail: {{.*}} task_limit=many: expected a whole number
// CHECK: tasktrail: {{.*}} callers=65: expected a whole number from 0 to 64
// CHECK: tasktrail: {{.*}} max_size=1X: expected a size
// CHECK: tasktrail: {{.*}} detail=all: expected trace|count
// CHECK: tasktrail: {{.*}} colour=red: no such option
// CHECK: tasktrail: {{.*}} 7: expected name=value; a colon starts a new option
// CHECK: tasktrail: {{.*}} stages=a: a quote is not closed

// RUN: cd $(dirname %t) && for text in 'dir=x detial=count' 'dir=“x”' 'dir=~/x' \
// RUN:     $'dir=x\ny' 'dir=x --max-size 4M' 'dir=x:max_size=1,5G'; do \
// RUN:   TASKTRAIL_OPTIONS="$text" %t; \
// RUN: done 2>&1 | FileCheck %s --check-prefix=TYPED
// TYPED: detial=count: no such option
// TYPED: curly quotes do not quote
// TYPED: the shell did not expand ~
// TYPED: runs on into another line
// TYPED: max-size 4M: expected name=value
// TYPED: max_size=1,5G: expected a size

// Quotes hide colons; spaces, overlaps and a trailing comma are fine.
// RUN: env TASKTRAIL_OPTIONS="dir=%t.log::stages= 'a:b', 3-5, 4 - 9,[s-t]c*," %t
// RUN: %rows stages %t.log 'stage, profiled' | sort \
// RUN:   | FileCheck %s --check-prefix=GOOD
// GOOD: 10 0
// GOOD-NEXT: 4 1
// GOOD-NEXT: a:b 1
// GOOD-NEXT: scan 1
// GOOD-NEXT: sort 0

#include "Inputs/engine.h"
#include <cstdio>

int main() {
  for (const char *Stage : {"a:b", "4", "10", "scan", "sort"})
    app::runNow(Stage, [] {});
  std::puts("ran");
}
