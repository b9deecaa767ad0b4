// Each blocking call of POSIX and C11 is a wait, and keeps its result and errno.
// RUN: %build_c %s -o %t && %t && %record %t
// RUN: tasktrail export %t.log --to=jsonl -o - | grep '"kind":"wait"' | FileCheck %s

#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <tasktrail/annotations.h>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t Mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t Condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t Barrier;
static sem_t Semaphore;
static mtx_t Mutex11;
static cnd_t Condition11;
static const struct timespec Nap = {0, 2000000};

static const struct timespec *soon(clockid_t Clock) {
  static struct timespec Time;
  clock_gettime(Clock, &Time);
  Time.tv_nsec += Nap.tv_nsec;
  Time.tv_sec += Time.tv_nsec / 1000000000;
  Time.tv_nsec %= 1000000000;
  return &Time;
}

// A call that finds what it wants at once is no wait, so these are slow.
static void dawdle(void) { select(0, 0, 0, 0, &(struct timeval){0, 60000}); }

static void *partner(void *Unused) {
  pthread_barrier_wait(&Barrier);
  pthread_mutex_lock(&Mutex);
  pthread_cond_signal(&Condition);
  pthread_mutex_unlock(&Mutex);
  dawdle();
  sem_post(&Semaphore);
  dawdle();
  return Unused;
}

static int partner11(void *Unused) {
  mtx_lock(&Mutex11);
  cnd_signal(&Condition11);
  mtx_unlock(&Mutex11);
  dawdle();
  return 0;
}

TASKTRAIL_JOB("") static void waitInEachWay(void) {
  const clockid_t Real = CLOCK_REALTIME, Steady = CLOCK_MONOTONIC;
  // CHECK-DAG: "nanosleep"
  // CHECK-DAG: "clock_nanosleep"
  // CHECK-DAG: "thrd_sleep"
  nanosleep(&Nap, 0);
  clock_nanosleep(Steady, 0, &Nap, 0);
  thrd_sleep(&Nap, 0);
  // CHECK-DAG: "sem_timedwait"
  // CHECK-DAG: "sem_clockwait"
  assert(sem_timedwait(&Semaphore, soon(Real)) && errno == ETIMEDOUT);
  assert(sem_clockwait(&Semaphore, Steady, soon(Steady)) && errno == ETIMEDOUT);
  // CHECK-DAG: "pthread_cond_timedwait"
  // CHECK-DAG: "pthread_cond_clockwait"
  pthread_mutex_lock(&Mutex);
  pthread_cond_timedwait(&Condition, &Mutex, soon(Real));
  pthread_cond_clockwait(&Condition, &Mutex, Steady, soon(Steady));

  // CHECK-DAG: "pthread_timedjoin_np"
  // CHECK-DAG: "pthread_clockjoin_np"
  pthread_t Thread;
  pthread_create(&Thread, 0, partner, 0);
  assert(pthread_timedjoin_np(Thread, 0, soon(Real)) == ETIMEDOUT);
  assert(pthread_clockjoin_np(Thread, 0, Steady, soon(Steady)) == ETIMEDOUT);
  // CHECK-DAG: "pthread_barrier_wait"
  // CHECK-DAG: "pthread_cond_wait"
  // CHECK-DAG: "sem_wait"
  // CHECK-DAG: "pthread_join"
  pthread_barrier_wait(&Barrier);
  pthread_cond_wait(&Condition, &Mutex);
  pthread_mutex_unlock(&Mutex);
  sem_wait(&Semaphore);
  pthread_join(Thread, 0);

  // CHECK-DAG: "cnd_timedwait"
  // CHECK-DAG: "cnd_wait"
  // CHECK-DAG: "thrd_join"
  mtx_lock(&Mutex11);
  cnd_timedwait(&Condition11, &Mutex11, soon(Real));
  thrd_t Thread11;
  thrd_create(&Thread11, partner11, 0);
  cnd_wait(&Condition11, &Mutex11);
  mtx_unlock(&Mutex11);
  thrd_join(Thread11, 0);
}

int main(void) {
  sem_init(&Semaphore, 0, 0);
  pthread_barrier_init(&Barrier, 0, 2);
  mtx_init(&Mutex11, mtx_plain);
  cnd_init(&Condition11);
  waitInEachWay();
}
