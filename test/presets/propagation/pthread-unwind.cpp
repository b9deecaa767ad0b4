// pthread_exit and pthread_cancel still run destructors, inside the task.
// RUN: %build %strict %s -o %t && %t && %record %t && %trails
// RUN: tasktrail tasks %t.log --format=jsonl | not grep '"running":true'

#include "Inputs/engine.h"
#include <cassert>
#include <pthread.h>
#include <thread>
#include <unistd.h>

struct Guard {
  const char *Text;
  ~Guard() { app::note(Text); }
};

static void *exits(void *Result) {
  Guard OnStack{"exit"};
  pthread_exit(Result);
}

static void *waits(void *Text) {
  Guard OnStack{static_cast<char *>(Text)};
  for (;;)
    pause();
}

static void threads() {
  pthread_t Thread;
  void *Result;
  char Posix[] = "cancel", Standard[] = "std::thread";
  // CHECK-DAG: exit: q > [[#@LINE+1]]
  pthread_create(&Thread, nullptr, exits, &Thread);
  pthread_join(Thread, &Result);
  assert(Result == &Thread);

  // CHECK-DAG: cancel: q > [[#@LINE+1]]
  pthread_create(&Thread, nullptr, waits, Posix);
  pthread_cancel(Thread), pthread_join(Thread, &Result);
  assert(Result == PTHREAD_CANCELED);

  // CHECK-DAG: std::thread: q > [[#@LINE+1]]
  std::thread Cancelled(waits, Standard);
  pthread_cancel(Cancelled.native_handle()), Cancelled.join();
}

int main() { app::request("q", threads); }
