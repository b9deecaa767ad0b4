// No record is lost when the run starts while other threads are writing.
// RUN: %build -O1 %s -o %t && %record --start=run %t
// RUN: %rows summary %t.log 'registrations, problems' | FileCheck %s
// CHECK: 60000 {}
// RUN: tasktrail events %t.log --format=jsonl | count 60000

#include "Inputs/pool.h"
#include <pthread.h>
#include <tasktrail/tasktrail.h>

static void *write(void *) {
  for (int I = 0; I != 20000; ++I) {
    app::note("key");
    tasktrail::event("step");
    if (I == 10000)
      tasktrail::start();
  }
  return nullptr;
}

int main() {
  // Through a pointer no rule applies, so the threads are not tasks.
  auto *volatile Create = pthread_create;
  pthread_t Threads[3];
  for (pthread_t &Thread : Threads)
    Create(&Thread, nullptr, write, nullptr);
  for (pthread_t Thread : Threads)
    pthread_join(Thread, nullptr);
}
