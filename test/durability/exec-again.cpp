// A program that starts itself again has not crashed, and is listed once.
// RUN: %build %s -o %t && %record %t idle
// RUN: %rows summary %t.log 'processes, registrations, problems' | grep -x '1 1 {}'

// What it did before is kept.
// RUN: %record %t busy
// RUN: %rows summary %t.log 'processes, jobs, problems' | grep -x '2 1 {}'

#include "Inputs/engine.h"
#include <unistd.h>

REGISTER_UDF(upper);

int main(int Count, char **Words) {
  if (Count == 1)
    return 0;
  if (Words[1][0] == 'b')
    app::request("before", [] {});
  return execl("/proc/self/exe", Words[0], nullptr);
}
