// A program may close every descriptor and reuse all the numbers. The log goes
// on, and nothing of ours reaches the program's file.
// RUN: %build -O1 %s -o %t && mkdir -p %t.cwd && cd %t.cwd && rm -rf logs
// RUN: ulimit -n 200 && echo untouched > own
// RUN: env TASKTRAIL_OPTIONS=dir=logs:start=now:stages=scan,absent:sample_hz=5000 %t
// RUN: echo untouched | diff - own
// RUN: %rows summary logs 'registrations, tasks, problems' | FileCheck %s
// CHECK: 1 20000 {}

#include "Inputs/engine.h"
#include <cassert>
#include <fcntl.h>
#include <unistd.h>

int main() {
  // The runtime's own descriptors do not shift the program's.
  assert(open("/", O_RDONLY) < 32);
  closefrom(0);
  int Own = open("own", O_RDWR);
  for (int Number = 1; Number != 195; ++Number)
    dup2(Own, Number);
  assert(chdir("/") == 0);
  app::addFunction("upper");
  for (int I = 0; I != 20000; ++I)
    app::runNow("scan", [] {});
  for (int Number = 0; Number != 195; ++Number)
    assert(lseek(Number, 0, SEEK_CUR) == 0);
}
