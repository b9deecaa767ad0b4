// header MODE COUNT: one call of the public header, or what it is set beside.

#include "measure.h"
#include <tasktrail/tasktrail.h>

int main(int, char **Arguments) {
  tasktrail::enable();
  tasktrail::Job Outer("outer");
  auto Measure = [&](std::string_view Mode, auto Step) {
    if (Mode == Arguments[1])
      bench::report(bench::costOf(std::atol(Arguments[2]), Step));
  };
  Measure("compile",
          [](long) { tasktrail::CompileScope Scope("expr", "a+b"); });
  Measure("work", [](long) { bench::compute(4000); });
  Measure("compile-work", [](long) {
    tasktrail::CompileScope Scope("expr", "a+b");
    bench::compute(4000);
  });
  Measure("read", [](long) { tasktrail::currentJob().compileTime(); });
  Measure("count", [](long) { tasktrail::count("rows", 3); });
  Measure("job", [](long) { tasktrail::Job Query("query"); });
  Measure("cpu-clock",
          [](long) { bench::nanoseconds(CLOCK_THREAD_CPUTIME_ID); });
}
