// After exec the same process id gets a second log, and no descriptor or
// sampling signal is passed on.
// RUN: %build %s -o %t && %record --task-limit=1 %t again | FileCheck %s
// CHECK-COUNT-1: .ttlog
// CHECK-NOT: .ttlog
// RUN: %rows jobs %t.log '[row.name for row in rows], rows[0].pid == rows[1].pid' \
// RUN:   | FileCheck %s --check-prefix=JOBS
// JOBS: ['before', 'after'] True

#include "Inputs/engine.h"
#include <unistd.h>

int main(int Count, char **Arguments) {
  if (Count > 1)
    app::request("before", [&] {
      app::burn(5000);
      execl(Arguments[0], Arguments[0], nullptr);
    });
  app::request("after", [] { app::burn(5000); });
  return std::system("ls -l /proc/$PPID/fd");
}
