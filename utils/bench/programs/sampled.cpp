// sampled MILLISECONDS: tasks that compute for about that long in all, twenty
// calls deep.

#include "measure.h"
#include <tasktrail/tasktrail.h>

[[gnu::noinline]] static void descend(int Depth, long Steps) {
  if (Depth)
    descend(Depth - 1, Steps);
  else
    bench::compute(Steps);
  asm volatile("");
}

int main(int, char **Arguments) {
  constexpr long Tasks = 20;
  long Steps = std::atol(Arguments[1]) * 1000000 / Tasks;
  tasktrail::Stage Work("work");
  bench::report(bench::costOf(
      Tasks, [&](long) { bench::runNow([&] { descend(20, Steps); }); }));
}
