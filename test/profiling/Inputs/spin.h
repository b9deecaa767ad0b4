// Uses CPU time in a way that a CPU timer can sample on a loaded machine.
//
// Reading a CPU clock lets the scheduler switch threads between its ticks, and
// timers are checked only at a tick. So this reads the clock seldom.

#include "Inputs/engine.h"

[[gnu::noinline]] inline void spin(long long Milliseconds) {
  long long End =
      app::nanoseconds(CLOCK_THREAD_CPUTIME_ID) + Milliseconds * 1000000;
  while (app::nanoseconds(CLOCK_THREAD_CPUTIME_ID) < End)
    for (long I = 0; I != 20000000; ++I)
      asm volatile("");
}
