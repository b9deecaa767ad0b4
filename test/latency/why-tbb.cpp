// `why` follows the task that a oneTBB wait ends with, whichever thread ran it.
// REQUIRES: tbb
// RUN: %build %s -ltbb -o %t && %truth %t

#include "Inputs/truth.h"
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>
using truth::work;

static void group(const char *Name, size_t Threads) {
  tbb::global_control Limit(tbb::global_control::max_allowed_parallelism,
                            Threads);
  truth::Path Path(Name);
  Path.request([&] {
    tbb::task_group Group;
    work(40);
    Path.was("run");
    Group.run([&] {
      // A lone thread has first run the other task of the job.
      Path.was(Threads == 1 ? "run" : "queued");
      truth::compile("kernel", 160);
      Path.was("compile");
    });
    Group.run([] { work(60); });
    Group.wait();
    Path.was("blocked");
    tbb::parallel_for(0, 8, [](int) { work(20); });
    Path.was("run");
  });
}

int main() {
  group("alone", 1);
  group("together", 2);
}
