// Without options, an instrumented program opens and prints nothing of ours.
// REQUIRES: strace
// RUN: %build %s -o %t
// RUN: strace -f -o %t.calls -e trace=%%file,rt_sigaction %t 2>&1 | count 0
// RUN: FileCheck %s < %t.calls \
// RUN:   --implicit-check-not='{{ttlog|mkdir|libunwind|/proc/|SIGURG|SIGBUS}}'
// CHECK: libtasktrail.so

#include "Inputs/pool.h"

REGISTER_UDF(upper);

int main() {
  app::Pool Workers(1);
  app::request("query", [&] {
    Workers.submit("scan", [] { app::compile("plan", 1); });
  });
}
