// A helper's caller is the site. A pool's own threads belong to no job.
// RUN: %build %strict %s -o %t && %record %t && %notes 5
// RUN: tasktrail tasks %t.log | FileCheck %s
#include "Inputs/pool.h"
#include <future>
#include <pthread.h>

struct Bigger : app::Pool {
  std::thread Early{[] { app::note(":member"); }};
  Bigger() : Pool(1) {
    pthread_t Thread;
    pthread_create(&Thread, nullptr, [](void *) -> void * { return app::note(":pthread"), nullptr; }, nullptr);
    pthread_join(Thread, nullptr);
    Early.join();
  }
};
template <class F> void deeper(app::Pool &P, F Work) { P.submit("helped", Work); }
void inBackground(app::Pool &P) {
  deeper(P, [] { app::note("q:helped"); });
}

int main() {
  app::request("q", [] {
    Bigger P;
    inBackground(P); // CHECK: q helped {{.*}}:[[@LINE]] in main
    P.post([] { app::note(":no task"); });
    std::thread([] { app::note("q:not a worker"); }).join();
  });
}
