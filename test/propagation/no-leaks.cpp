// A callable that is copied, run many times or never run leaks nothing.
// REQUIRES: asan
// RUN: %build -fsanitize=address %s -o %t && %t && %record %t && %trails

#include "Inputs/pool.h"
#include <future>
#include <pthread.h>
using app::note;

int main() {
  std::future<void> Never;
  app::request("q", [&] {
    std::string Text(100, 'x');
    Never = std::async(std::launch::deferred, [Text] { note("never"); });
    // CHECK: copied: q > [[#@LINE+4]]
    std::function<void()> Work = [Text] { note("copied"); };
    app::Pool Workers(2);
    for (int Copy = 0; Copy != 3; ++Copy)
      Workers.submit("copy", Work);

    // A thread that cannot be made.
    pthread_attr_t Huge;
    pthread_attr_init(&Huge);
    pthread_attr_setstacksize(&Huge, size_t(1) << 60);
    pthread_t Thread;
    auto Start = [](void *) -> void * { return note("never"), nullptr; };
    if (pthread_create(&Thread, &Huge, Start, nullptr) == 0)
      abort();
  });
}
// CHECK-NOT: never
