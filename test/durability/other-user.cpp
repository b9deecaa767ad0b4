// A worker that becomes another user is recorded, and no log is opened to others.
// REQUIRES: root
// RUN: %build %s -o %t && %record %t
// RUN: %rows summary %t.log 'jobs, problems' | grep -x '2 {}'
// RUN: find %t.log -perm /077 -o ! -user root -o -name '.*' | count 0

// One that has lost its way to the folder is counted as missing.
// RUN: %record %t closes
// RUN: %rows summary %t.log 'jobs, problems' | grep -xF "1 {'missing_log': 1}"

#include "Inputs/engine.h"
#include <sys/wait.h>
#include <unistd.h>

int main(int Count, char **) {
  app::request("master", [] {});
  if (fork())
    return wait(nullptr) < 0;
  if (Count > 1)
    closefrom(3);
  if (setuid(65534))
    return 1;
  app::request("worker", [] {});
}
