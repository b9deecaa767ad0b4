// Where no thread key is left that needs no malloc, the runtime is not told
// that a thread ends. Short-lived threads still come to share lanes.
// RUN: %build %s -o %t && %record --detail=count %t
// RUN: %rows stages %t.log 'stage, started' | FileCheck %s
// CHECK: step 600

#include "Inputs/engine.h"
#include <cassert>
#include <fstream>
#include <pthread.h>
#include <thread>

[[gnu::constructor]] static void takeKeys() {
  pthread_key_t Key;
  for (int I = 0; I != 40; ++I)
    pthread_key_create(&Key, nullptr);
}

static long pagesAfterThreads(int Count) {
  while (Count--)
    std::thread([] { app::runNow("step", [] {}); }).join();
  long Pages = 0;
  std::ifstream("/proc/self/statm") >> Pages;
  return Pages;
}

int main() {
  long Before = pagesAfterThreads(100);
  // A lane is about 30 pages.
  assert(pagesAfterThreads(500) - Before < 2000);
}
