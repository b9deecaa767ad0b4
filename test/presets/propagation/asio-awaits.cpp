// What an awaited operation starts is in the awaiting job, though new versions
// start it after the suspension. What co_spawn starts waits in the queue until
// its first statement, and Asio's making and freeing it are not slices of it.
// REQUIRES: asio, new-asio
// DEFINE: %{check} = %record %t && %notes 5 && %rows tasks %t.log \
// DEFINE:   '(slices, queue_ns > 19 * ms) if job == "queued" and parent else None' | FileCheck %s
// RUN: %build -w %s -o %t && %{check}
// RUN: %build -w %new_asio %s -o %t && %{check}

#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include "Inputs/awaited.h"
#include <asio/co_spawn.hpp>
#include <thread>

static net::awaitable<void> awaitOwn(net::io_context &Loop) {
  co_await detour(Loop, "own", net::use_awaitable);
  note("own:after");
}

static net::awaitable<void> once() { co_return note("queued:ran"); }

int main() {
  net::io_context Loop;
  app::request("own",
               [&] { net::co_spawn(Loop, awaitOwn(Loop), net::detached); });
  // CHECK-COUNT-2: 1 True
  // CHECK-NOT: {{.}}
  app::request("queued", [&] {
    net::co_spawn(Loop, once(), net::detached);
    net::co_spawn(Loop, [] { return once(); }, net::detached);
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  Loop.run();
}
