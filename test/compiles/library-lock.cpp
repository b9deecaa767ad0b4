// Time behind a library's own lock is a wait. Compiles that merely overlap are
// not shortened, and a rule can name a lock that leaves no other trace.
// RUN: %build %s -o %t && %record %t
// RUN: %figures %t.log 'locked.compile_wait_ns >= 20 * ms' \
// RUN:   'locked.compile_ns >= 10 * ms' 'serial.compile_wait_ns >= 20 * ms' \
// RUN:   'beside.compile_wait_ns == 0' 'beside.compile_ns >= 20 * ms'
#include "Inputs/engine.h"
#include <atomic>
#include <mutex>
#include <tasktrail/annotations.h>
#include <thread>
#include <unistd.h>

static std::mutex Library;
static std::atomic<int> Inside;

/// The first call stays until the second has been inside for a while.
static void work(bool Locks, void (*Spend)()) {
  std::unique_lock Guard(Library, std::defer_lock);
  bool First = !Inside;
  if (First && Locks)
    Guard.lock();
  ++Inside;
  if (!First && Locks)
    Guard.lock();
  while (Inside != 2)
    Spend();
  for (int I = 0; I != 25; ++I)
    Spend();
}

TASKTRAIL_COMPILE("engine: plain")
static void compile(bool Locks, void (*Spend)()) { work(Locks, Spend); }
TASKTRAIL_COMPILE("engine: forking, serial: true")
static void compileSerially(bool Locks, void (*Spend)()) { work(Locks, Spend); }

template <class Function> static void race(const char *Job, Function Compile) {
  Inside = 0;
  std::thread First(Compile);
  while (!Inside)
    usleep(100);
  app::request(Job, Compile);
  First.join();
}

int main() {
  race("locked", [] { compile(true, [] { app::burn(2000); }); });
  race("serial", [] { compileSerially(true, [] { usleep(2000); }); });
  race("beside", [] { compile(false, [] { usleep(2000); }); });
}
