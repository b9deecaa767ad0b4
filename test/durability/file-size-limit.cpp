// A file-size limit is one line on stderr and a counted loss, never SIGXFSZ,
// whether it is met while running or while writing what was held.
// RUN: %build -O1 %s -o %t
// RUN: for held in 0 100000; do rm -rf %t.log && \
// RUN:   (ulimit -f 200; TASKTRAIL_OPTIONS=dir=%t.log %t $held 2>&1) && \
// RUN:   %rows summary %t.log '"write_failed" in problems, tasks + registrations > 1000'; \
// RUN: done | FileCheck %s
// CHECK: tasktrail: cannot write the log {{.*}}.ttlog: File too large
// CHECK-NEXT: True True
// CHECK-NEXT: tasktrail: cannot write the log {{.*}}.ttlog: File too large
// CHECK-NEXT: True True

// With no room even for a header, all that is left is a note of the errno.
// RUN: rm -rf %t.log
// RUN: (ulimit -f 0; TASKTRAIL_OPTIONS=dir=%t.log %t 0 2>&1) | count 1
// RUN: ls %t.log | sed 's/.*[.]//' | xargs | grep -x lost-27

#include "Inputs/engine.h"

int main(int, char **Arguments) {
  for (int I = std::atoi(Arguments[1]); I--;)
    app::note("held");
  for (int I = 0; I != 200000; ++I)
    app::runNow("scan", [] {});
}
