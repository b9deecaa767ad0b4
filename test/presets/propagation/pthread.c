// A thread made in C is a task, and still gets its argument and gives its
// result.
// RUN: %build_c %strict -fplugin-arg-tasktrail-rules=%S/Inputs/c-rules.yaml \
// RUN:   %s -o %t && %t && %record %t && %trails

#include <assert.h>
#include <pthread.h>
#include <threads.h>

static void note(const char *Text) { (void)Text; }
static void *posix(void *Text) { return note(Text), Text; }
static int standard(void *Text) { return note(Text), -7; }

static void query(void) {
  pthread_t Threads[2];
  char *Text = "posix";
  // The same function and pointer, twice at once.
  // CHECK-DAG: posix: query > [[#@LINE+1]] | query > [[#@LINE+2]]
  pthread_create(&Threads[0], NULL, posix, Text);
  pthread_create(&Threads[1], NULL, posix, Text);
  for (int I = 0; I != 2; ++I) {
    void *Result;
    pthread_join(Threads[I], &Result);
    assert(Result == Text);
  }

  thrd_t Thread;
  int Status;
  // CHECK-DAG: standard: query > [[#@LINE+1]]
  thrd_create(&Thread, standard, "standard");
  thrd_join(Thread, &Status);
  assert(Status == -7);
}

int main(void) { query(); }
