// waits wait|lock COUNT: inside a task, makes a call that may block and does
// not, or takes a free mutex.

#include "measure.h"
#include <mutex>

namespace bench {
[[gnu::noinline]] void await() { asm volatile(""); }
} // namespace bench

int main(int, char **Arguments) {
  static std::mutex Mutex;
  long Count = std::atol(Arguments[2]);
  bench::runNow([&] {
    if (std::string_view(Arguments[1]) == "wait")
      bench::report(bench::costOf(Count, [](long) { bench::await(); }));
    else
      bench::report(
          bench::costOf(Count, [](long) { std::lock_guard Guard(Mutex); }));
  });
}
