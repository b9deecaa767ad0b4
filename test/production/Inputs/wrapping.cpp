// wrapping COUNTS THREADS: serves numbered requests until it is killed, and
// keeps each thread's count in a file. One old request never finishes.

#include "Inputs/pool.h"
#include <atomic>
#include <fcntl.h>
#include <future>
#include <sys/mman.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

REGISTER_UDF(lower);

static void serve(int Thread, long Step) {
  app::request(std::to_string(Thread) + "-" + std::to_string(Step), [&] {
    app::runNow("step", [&] { tasktrail::count("step", Step); });
    if (Step % 61 == 0)
      tasktrail::event("text", std::string(Step % 3000, 'x'));
  });
}

int main(int, char **Arguments) {
  auto *Served = static_cast<std::atomic<long> *>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED,
           open(Arguments[1], O_RDWR), 0));
  int Threads = atoi(Arguments[2]);
  app::Pool Workers(Threads + 1);
  std::atomic<bool> Started = false;
  app::request("ancient", [&] {
    Workers.submit("hang", [&] {
      std::promise<void> Never;
      Started = true;
      Never.get_future().wait();
    });
  });
  while (!Started)
    usleep(100);
  for (int Thread = 0; Thread != Threads; ++Thread)
    Workers.post([=] {
      for (long Step = 1;; ++Step) {
        // The second thread is slow, and the third is many short-lived ones.
        if (Thread == 1)
          usleep(200);
        if (Thread == 2 && Step % 50 == 0)
          std::thread(serve, Thread, Step).join();
        else
          serve(Thread, Step);
        Served[Thread] = Step;
      }
    });
}
