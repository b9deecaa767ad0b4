// tasks (tasks|threads|staged|jobs|clock) COUNT: empty lambdas on one or two
// threads, std::functions in four named stages, named jobs, or reads of the
// CPU's counter.

#include "measure.h"
#include <functional>
#include <future>
#include <string>
#ifdef WITH_XRAY
#include <xray/xray_interface.h>
#include <xray/xray_log_interface.h>
#endif

namespace bench {
[[gnu::noinline]] void runInStage(const std::string &,
                                  std::function<void()> Work) {
  Work();
}
[[gnu::noinline]] void query(const std::string &) { asm volatile(""); }
} // namespace bench

static double costOfTask(long Count) {
  return bench::costOf(Count,
                       [](long) { bench::runNow([] { asm volatile(""); }); });
}

int main(int, char **Arguments) {
#ifdef WITH_XRAY
  __xray_log_select_mode("xray-fdr");
  if (__xray_log_init_mode("xray-fdr", "func_duration_threshold_us=0:"
                                       "buffer_size=1048576:buffer_max=64") !=
          XRAY_LOG_INITIALIZED ||
      __xray_patch() != SUCCESS)
    return 1;
#endif
  std::string_view Mode = Arguments[1];
  long Count = std::atol(Arguments[2]);
  const std::string Names[] = {"parse", "index lookup", "merge",
                               "POST /search"};
  if (Mode == "staged") {
    bench::report(bench::costOf(Count, [&](long Index) {
      bench::runInStage(Names[Index % 4], [&Index] {
        asm volatile("" : : "r"(Index));
      });
    }));
  } else if (Mode == "jobs") {
    bench::report(bench::costOf(
        Count, [&](long Index) { bench::query(Names[Index % 4]); }));
  } else if (Mode == "tasks") {
    bench::report(costOfTask(Count));
  } else if (Mode == "threads") {
    auto Other = std::async(std::launch::async, costOfTask, Count);
    double Own = costOfTask(Count);
    bench::report((Own + Other.get()) / 2);
  } else {
    bench::report(bench::costOf(Count, [](long) {
      asm volatile("" : : "r"(__builtin_readcyclecounter()));
    }));
  }
}
