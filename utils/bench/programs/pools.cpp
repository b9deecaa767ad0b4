// pools COUNT: the wall time per task, for tasks of 10 microseconds on two
// threads of oneTBB or of Asio.

#include "measure.h"
#ifdef WITH_TBB
#include <tbb/global_control.h>
#include <tbb/task_group.h>
#else
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#endif

/// Lasts 10 microseconds at any clock rate, which would otherwise drift by more
/// than what is being measured.
static void work() {
  double End = bench::nanoseconds(CLOCK_MONOTONIC) + 10000;
  while (bench::nanoseconds(CLOCK_MONOTONIC) < End)
    continue;
}

static void runTasks(long Count) {
#ifdef WITH_TBB
  tbb::global_control Threads(tbb::global_control::max_allowed_parallelism, 2);
  tbb::task_group Group;
  while (Count--)
    Group.run([] { work(); });
  Group.wait();
#else
  asio::thread_pool Pool(2);
  while (Count--)
    asio::post(Pool, [] { work(); });
  Pool.join();
#endif
}

int main(int, char **Arguments) {
  long Count = std::atol(Arguments[1]);
  runTasks(100);
  double Start = bench::nanoseconds(CLOCK_MONOTONIC);
  runTasks(Count);
  bench::report((bench::nanoseconds(CLOCK_MONOTONIC) - Start) / Count);
}
