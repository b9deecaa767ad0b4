// jobs JOBS TASKS: that many jobs, named q0 and up, of that many empty tasks.

#include "measure.h"
#include <string>
#include <tasktrail/tasktrail.h>

int main(int, char **Arguments) {
  long Jobs = std::atol(Arguments[1]), Tasks = std::atol(Arguments[2]);
  for (long Job = 0; Job != Jobs; ++Job) {
    tasktrail::Job Scope("q" + std::to_string(Job));
    for (long Task = 0; Task != Tasks; ++Task)
      bench::runNow([] { asm volatile(""); });
  }
}
