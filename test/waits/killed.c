// A job that hung and was killed writes nothing in between, so its log shows only
// the instant that it began. `stuck` lists it if it may be old enough.
// RUN: echo 'jobs: [{function: handle}]' > %t.rules
// RUN: %build_c %s -o %t -fplugin-arg-tasktrail-rules=%t.rules && rm -rf %t.log
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log %t; test $? = 137
// RUN: not tasktrail stuck %t.log --older-than=100ms 2>&1 | FileCheck %s
// CHECK: running at least
// CHECK: timed only up to its last record [unclean_exit]
// CHECK: note: the log does not say when its process ended

// RUN: tasktrail stuck %t.log --older-than=1d 2>&1 | FileCheck %s --check-prefix=YOUNG
// YOUNG: no stuck jobs
// YOUNG: note: --older-than=0s shows 1 more

#include <poll.h>
#include <signal.h>

void handle(void) {
  poll(0, 0, 110);
  raise(SIGKILL);
}

int main(void) { handle(); }
