// Serves requests until its input ends. Each notes its own name wherever its
// work runs: on a pool, in a coroutine, in a compile and on a new thread.

#include "Inputs/coroutine.h"
#include "Inputs/pool.h"
#include <atomic>
#include <cstdio>
#include <semaphore>
#include <unistd.h>

static std::counting_semaphore<> Room(8);

static app::Detached answer(std::string Name, app::Gate &Ready) {
  co_await Ready;
  app::note(Name);
}

static void serve(app::Pool &Workers, const std::string &Name, int Step) {
  auto *Ready = new app::Gate;
  app::request(Name, [&] {
    answer(Name, *Ready);
    Workers.submit("work", [=] {
      app::note(Name);
      app::compile(Name, 0);
      Room.release();
    });
    if (Step % 16 == 0)
      std::thread([&] { app::note(Name); }).join();
  });
  Workers.post([=] {
    Ready->open();
    delete Ready;
  });
}

int main() {
  std::atomic<bool> Stop = false;
  app::Pool Workers(2), Clients(2);
  for (int Client = 0; Client != 2; ++Client)
    Clients.post([&, Client] {
      for (int Step = 0; !Stop; ++Step) {
        Room.acquire();
        serve(Workers, std::to_string(Client) + "-" + std::to_string(Step),
              Step);
        usleep(Step % 8 ? 0 : 3000);
      }
    });
  puts("ready");
  fflush(stdout);
  while (getchar() != EOF)
    continue;
  Stop = true;
}
