// The processes of one host share a time line. That holds even for one that is
// killed after a long quiet, having measured the clock's rate only as it began.
// RUN: %build %s -o %t && %record -- %t
// RUN: tasktrail export %t.log --to=jsonl | python3 %S/Inputs/offsets.py | FileCheck %s
// CHECK: 3 True

#include "Inputs/engine.h"
#include <csignal>
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

static void tick() {
  for (int I = 0; I != 3; ++I)
    tasktrail::event("t", std::to_string(app::nanoseconds()));
}

int main(int Count, char **Words) {
  tick();
  if (Count == 2) {
    usleep(1000000);
    tick();
    raise(SIGKILL);
  }
  if (!fork())
    return execl(Words[0], Words[0], "again", nullptr);
  if (!fork())
    return tick(), 0;
  while (wait(nullptr) > 0)
    tick();
}
