// libuv's blocking calls are waits, at the caller's line.
// REQUIRES: libuv
// RUN: %build %s -luv -o %t && %record %t
// RUN: %places wait %t.log | FileCheck %s --match-full-lines

#include "Inputs/engine.h"
#include <uv.h>

static uv_mutex_t Mutex;
static uv_cond_t Condition;
static uv_sem_t Semaphore;
static uv_barrier_t Barrier;

static void partner(void *) {
  uv_mutex_lock(&Mutex);
  uv_cond_signal(&Condition);
  uv_mutex_unlock(&Mutex);
  uv_sleep(60); // at: sleep
  uv_sem_post(&Semaphore);
  uv_barrier_wait(&Barrier); // at: barrier
  uv_sleep(60);              // at: sleep
}

// CHECK-DAG: job timed
// CHECK-DAG: job condition
// CHECK-DAG: job sleep
// CHECK-DAG: job semaphore
// CHECK-DAG: job barrier
// CHECK-DAG: job join
int main() {
  uv_mutex_init(&Mutex);
  uv_cond_init(&Condition);
  uv_sem_init(&Semaphore, 0);
  uv_barrier_init(&Barrier, 2);
  app::request("job", [] {
    uv_mutex_lock(&Mutex);
    uv_cond_timedwait(&Condition, &Mutex, 2'000'000); // at: timed
    uv_thread_t Thread;
    uv_thread_create(&Thread, partner, nullptr);
    uv_cond_wait(&Condition, &Mutex); // at: condition
    uv_mutex_unlock(&Mutex);
    uv_sem_wait(&Semaphore);   // at: semaphore
    uv_barrier_wait(&Barrier); // at: barrier
    uv_thread_join(&Thread);   // at: join
  });
}
