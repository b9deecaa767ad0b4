// Lets a program say where a job's time went, by its own clock. truth.py holds
// `why` to it.

#ifndef TASKTRAIL_TEST_TRUTH_H
#define TASKTRAIL_TEST_TRUTH_H

#include "Inputs/engine.h"
#include <cstdio>
#include <map>
#include <sys/select.h>
#include <thread>

namespace truth {

/// Passed along the critical path, as a baton is.
class Path {
public:
  explicit Path(std::string Job) : Job(std::move(Job)) {}
  ~Path() {
    for (const auto &[Kind, Ns] : TotalNs)
      std::printf("%s %s %lld\n", Job.c_str(), Kind.c_str(), Ns);
  }

  /// Runs the body as the job.
  template <class Function> void request(Function Body) {
    app::request(Job, [&] {
      LastNs = app::nanoseconds();
      Body();
    });
  }

  /// All since the last call was of this kind.
  void was(const char *Kind) {
    long long Now = app::nanoseconds();
    TotalNs[Kind] += Now - LastNs;
    LastNs = Now;
  }

private:
  std::string Job;
  long long LastNs = 0;
  std::map<std::string, long long> TotalNs;
};

/// Takes time on a thread without using the CPU, in a way that is no wait.
inline void work(long Milliseconds) {
  timeval Time = {0, Milliseconds * 1000};
  select(0, nullptr, nullptr, nullptr, &Time);
}

inline void compile(const std::string & /*Label*/, long Milliseconds) {
  work(Milliseconds);
}

} // namespace truth

#endif
