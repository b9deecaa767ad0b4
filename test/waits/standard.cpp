// The standard library's blocking calls are waits at the user's own line, and
// blocked_ns agrees with the program's clock.
// RUN: %build %strict %s -o %t && %record %t > %t.out
// RUN: %places wait %t.log | FileCheck %s --implicit-check-not='?'
// RUN: %rows jobs %t.log "name, blocked_ns" > %t.jobs
// RUN: paste %t.out %t.jobs | awk '$4 > $2 * 1.01 || $4 < 2e6 { print; exit 1 }'
// RUN: %if libc++ %{ %build %libcxx -D_LIBCPP_ENABLE_EXPERIMENTAL %s -O2 -o %t && %record %t %}
// RUN: %places wait %t.log | FileCheck %s --implicit-check-not='?'

#include "Inputs/engine.h"
#include <barrier>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <latch>
#include <poll.h>
#include <semaphore>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;

template <class Function> static void job(const char *Name, Function Body) {
  long long Start = app::nanoseconds();
  app::request(Name, Body);
  std::printf("%s %lld\n", Name, app::nanoseconds() - Start);
}

/// Returns once the main thread has been asleep for a while, by no wait.
static void linger() {
  char State = 0;
  for (int Naps = 0; Naps != 4; Naps = State == 'S' ? Naps + 1 : 0) {
    poll(nullptr, 0, 2);
    FILE *Status = std::fopen("/proc/self/stat", "r");
    std::fscanf(Status, "%*d %*s %c", &State);
    std::fclose(Status);
  }
}

template <class Function> static void later(Function Wake) {
  std::thread([Wake] { linger(), Wake(); }).detach();
}

static std::promise<void> Promise;
static std::latch Latch(1);
static std::barrier Barrier(2);
static std::binary_semaphore Semaphore(0);

int main() {
  // CHECK: sleep sleep
  job("sleep", [] { std::this_thread::sleep_for(5ms); }); // at: sleep
  // CHECK: usleep usleep
  job("usleep", [] { usleep(5000); }); // at: usleep
  // CHECK: join join
  job("join", [] { std::thread(linger).join(); }); // at: join
  // CHECK: get get
  job("get", [] { std::async(std::launch::async, linger).get(); }); // at: get
  // CHECK: dropped dropped
  job("dropped", [] {
    auto Result = std::async(std::launch::async, linger); // at: dropped
  });
  // CHECK: jthread jthread
  job("jthread", [] { std::jthread Thread(linger); }); // at: jthread
  // CHECK: future future
  job("future", [] {
    std::future<void> Result = Promise.get_future();
    later([] { Promise.set_value(); });
    Result.wait(); // at: future
  });
  // CHECK: condition condition
  job("condition", [] {
    std::mutex Mutex;
    std::unique_lock Lock(Mutex);
    std::condition_variable_any Never;
    Never.wait_for(Lock, 5ms, [] { return false; }); // at: condition
  });
  // CHECK: latch latch
  job("latch", [] {
    later([] { Latch.count_down(); });
    Latch.wait(); // at: latch
  });
  // CHECK: barrier barrier
  job("barrier", [] {
    later([] { (void)Barrier.arrive(); });
    Barrier.arrive_and_wait(); // at: barrier
  });
  // CHECK: semaphore semaphore
  job("semaphore", [] {
    later([] { Semaphore.release(); });
    Semaphore.acquire(); // at: semaphore
  });
  std::fflush(stdout);
  _exit(0);
}
