// What co_spawn starts is a new task, across timers and threads. A wrapped
// handler can still be cancelled.
// REQUIRES: asio
// RUN: %build %strict %s -o %t && %t && %record %t && %trails

// Older versions of Asio do not know that Clang has coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include "Inputs/net.h"
using namespace std::chrono_literals;

static net::awaitable<void> sleeper(std::string Text) {
  net::steady_timer Timer(co_await net::this_coro::executor);
  for (int I = 0; I != 5; ++I) {
    Timer.expires_after(100us);
    co_await Timer.async_wait(net::use_awaitable);
    note(Text);
  }
}

int main() {
  net::thread_pool Pool(2);
  net::steady_timer Never(Pool, 1h);
  net::cancellation_signal Stop;
  app::request("first", [&] {
    // CHECK-DAG: coroutine: first > [[#@LINE+1]]
    net::co_spawn(Pool, sleeper("coroutine"), net::detached);
  });
  app::request("second", [&] {
    auto Lambda = []() -> net::awaitable<void> { co_await sleeper("lambda"); };
    // CHECK-DAG: lambda: second > [[#@LINE+1]]
    net::co_spawn(Pool, Lambda, net::use_future).get();
    auto Cancelled = [](Error Why) { note(Why ? "cancelled" : "expired"); };
    // CHECK-DAG: cancelled: second > [[#@LINE+1]]
    Never.async_wait(net::bind_cancellation_slot(Stop.slot(), Cancelled));
  });
  assert(Stop.slot().has_handler());
  Stop.emit(net::cancellation_type::all);
  Pool.join();
}
