// A miniature service for the tests. test/.tasktrail has its rules.

#ifndef TASKTRAIL_TEST_ENGINE_H
#define TASKTRAIL_TEST_ENGINE_H

#include <string>
#include <time.h>

namespace app {

/// The registry "udf", in which the last add wins.
inline bool addFunction(const std::string & /*Name*/) { return true; }
inline void dropFunction(const std::string & /*Name*/) {}
#define REGISTER_UDF(Name)                                                     \
  static const bool Registered##Name = app::addFunction(#Name)

/// The registry "note", whose rows show which task and job made the call.
inline void note(const std::string & /*Text*/) {}

inline long long nanoseconds(clockid_t Clock = CLOCK_MONOTONIC) {
  timespec Time;
  clock_gettime(Clock, &Time);
  return Time.tv_sec * 1000000000LL + Time.tv_nsec;
}

/// Uses this much CPU time.
inline void burn(long long Microseconds) {
  long long End = nanoseconds(CLOCK_THREAD_CPUTIME_ID) + Microseconds * 1000;
  while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) < End)
    for (int I = 0; I != 5000; ++I)
      asm volatile("");
}

/// A compile of the engine "expr".
inline void compile(const std::string & /*Label*/, long long Microseconds) {
  burn(Microseconds);
}

/// A job.
template <class Function>
void request(const std::string & /*Name*/, Function Body) {
  Body();
}

/// A task that runs at once, on the calling thread.
template <class Function> void runNow(const char * /*Stage*/, Function Work) {
  Work();
}

} // namespace app

#endif
