// Property: killed at a random moment, a busy program's log has all that the
// program had acknowledged, at most one step more per thread, and no damage. It
// can be read before then too.
// RUN: %build -O1 %s -o %t && python3 %S/Inputs/random_kill.py %t 1 12

#include "Inputs/pool.h"
#include <atomic>
#include <fcntl.h>
#include <sys/mman.h>
#include <tasktrail/tasktrail.h>

int main(int, char **Arguments) {
  auto *Acknowledged = static_cast<std::atomic<long> *>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED,
           open(Arguments[1], O_RDWR), 0));
  app::Pool Workers(3);
  for (int Thread = 0; Thread != 3; ++Thread)
    Workers.post([=] {
      std::string Name = "thread" + std::to_string(Thread);
      for (long Step = 1; Step != 100000; ++Step) {
        app::runNow(Name.c_str(), [&] {
          app::note(Name);
          tasktrail::CompileScope Compiling("expr", Name);
        });
        Acknowledged[Thread] = Step;
      }
      for (;;)
        std::this_thread::sleep_for(std::chrono::seconds(1));
    });
}
