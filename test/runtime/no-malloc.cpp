// No hook calls malloc, so any may run inside an allocator: not the first of a
// process, of a thread or of a forked child, and not when libc's own tables of
// thread keys and fork handlers are full.
// RUN: %build -g -O1 -fno-builtin %s -o %t
// RUN: for crowd in '' crowded; do for options in --start=run --task-limit=9; do \
// RUN:   %record $options %t $crowd && \
// RUN:   %rows registry %t.log 'key, [site["function"] for site in callers]' || exit 1; \
// RUN: done; done | FileCheck %s
// CHECK-COUNT-4: first [{{.*}}'setUp'
//
// Nor does one that prints a message.
// RUN: env TASKTRAIL_OPTIONS=callers=many %t 2>&1 | grep 'bad option'
// RUN: env TASKTRAIL_OPTIONS=dir=%s/logs %t 2>&1 | grep 'cannot write'

#include "Inputs/engine.h"
#include <cassert>
#include <pthread.h>
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <thread>
#include <unistd.h>

static thread_local bool InAllocator;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void *__libc_calloc(size_t, size_t);
extern "C" void *__libc_realloc(void *, size_t);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

extern "C" void *calloc(size_t Count, size_t Size) {
  if (InAllocator)
    __builtin_trap();
  return __libc_calloc(Count, Size);
}
extern "C" void *malloc(size_t Size) { return calloc(1, Size); }
extern "C" void *realloc(void *Old, size_t Size) {
  if (InAllocator)
    __builtin_trap();
  return __libc_realloc(Old, Size);
}

[[gnu::noinline]] static void allocates(const char *Key) {
  InAllocator = true;
  app::note(Key);
  {
    tasktrail::Job Growth("grow");
    tasktrail::CompileScope Compile("engine", "label");
    tasktrail::count("bytes", 1);
    app::burn(5000);
  }
  InAllocator = false;
}

[[gnu::constructor]] static void setUp(int Count, char **) {
  pthread_key_t Key;
  for (int I = 0; Count > 1 && I != 48; ++I) {
    pthread_key_create(&Key, nullptr);
    pthread_atfork(nullptr, nullptr, nullptr);
  }
  allocates("first");
  asm volatile("");
}

int main() {
  std::thread([] { allocates("thread"); }).join();
  if (!fork()) {
    allocates("child");
    return 0;
  }
  int Status = 0;
  assert(wait(&Status) > 0 && Status == 0);
}
