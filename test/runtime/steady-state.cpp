// Hooks keep errno and never call malloc, and tasks make no system call but for
// the few that a new chunk of the log needs.
// REQUIRES: strace
// RUN: %build -O1 %s -o %t && rm -rf %t.log
// RUN: strace -o %t.calls -E TASKTRAIL_OPTIONS=dir=%t.log %t | FileCheck %s
// CHECK: errno kept, 0 allocations
// RUN: test $(sed -n '/^getuid/,/^getgid/p' %t.calls | wc -l) -lt 200
// RUN: %rows summary %t.log tasks | FileCheck %s --check-prefix=TASKS
// TASKS: 200002

#include "Inputs/engine.h"
#include <cerrno>
#include <cstdio>
#include <unistd.h>

static volatile long Allocations;
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void *__libc_malloc(size_t);
extern "C" void *malloc(size_t Size) noexcept {
  Allocations = Allocations + 1;
  return __libc_malloc(Size);
}

int main() {
  long Before = Allocations;
  errno = EDOM;
  app::addFunction("upper");
  app::request("query", [] {
    app::runNow("first", [] { app::compile("plan", 1); });
    getuid();
    for (int I = 0; I != 200000; ++I)
      app::runNow("scan", [] {});
    getgid();
  });
  std::printf("errno %s, %ld allocations\n", errno == EDOM ? "kept" : "lost",
              Allocations - Before);
}
