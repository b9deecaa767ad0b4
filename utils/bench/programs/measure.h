// What the benchmark programs share. They print lines of `name value`.

#ifndef TASKTRAIL_BENCH_MEASURE_H
#define TASKTRAIL_BENCH_MEASURE_H

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>

namespace bench {

/// A task that runs at once. It is also the one function that the peers trace.
template <class Function>
[[gnu::noinline, clang::xray_always_instrument]] void runNow(Function Work) {
  Work();
}

inline double nanoseconds(clockid_t Clock) {
  timespec Time;
  clock_gettime(Clock, &Time);
  return Time.tv_sec * 1e9 + Time.tv_nsec;
}

/// The CPU time of one call, from the median of 20 batches. A batch is long
/// enough to include its share of page faults and new chunks of the log.
template <class Function> double costOf(long Count, Function Step) {
  double Costs[20];
  long Batch = Count / std::size(Costs);
  long Index = 0;
  for (double &Cost : Costs) {
    double Start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    for (long End = Index + Batch; Index != End; ++Index)
      Step(Index);
    Cost = (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - Start) / Batch;
  }
  std::sort(std::begin(Costs), std::end(Costs));
  return Costs[std::size(Costs) / 2];
}

/// A chain of multiplications: the same work in every build.
[[gnu::noinline]] inline void compute(long Steps) {
  for (unsigned long Value = 1; Steps; --Steps) {
    Value *= 0x9e3779b97f4a7c15;
    asm volatile("" : "+r"(Value));
  }
}

inline void report(double Nanoseconds) {
  std::printf("ns %f\n", Nanoseconds);
  FILE *Status = std::fopen("/proc/self/status", "r");
  long Peak = 0;
  for (char Line[256]; std::fgets(Line, sizeof(Line), Status);)
    std::sscanf(Line, "VmHWM: %ld", &Peak);
  std::fclose(Status);
  std::printf("peak_kb %ld\n", Peak);
}

} // namespace bench

#endif
