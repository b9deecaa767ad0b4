// Asio's own coroutines lie between the user's and beneath them, and neither a
// stack nor a suspension shows a line of theirs.
// REQUIRES: asio
// RUN: %build %s -o %t && %record %t
// RUN: %places stuck %t.log | FileCheck %s --match-full-lines
// RUN: %places suspension %t.log | FileCheck %s --check-prefix=RESUMED

#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include "Inputs/engine.h"
#include <asio/awaitable.hpp>
#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
#include <unistd.h>

using namespace std::chrono_literals;

static asio::awaitable<void> fetch(asio::steady_timer &Timer) {
  co_await Timer.async_wait(asio::use_awaitable); // at: inner
}

static asio::awaitable<void> serve(std::chrono::hours Delay) {
  asio::steady_timer Timer(co_await asio::this_coro::executor, Delay);
  co_await fetch(Timer); // at: outer
  _exit(0);
}

// CHECK:      slow suspended inner outer spawn ?
// CHECK-NEXT: quick running spawn ?
// RESUMED: quick inner
// RESUMED: quick outer
int main() {
  asio::io_context Context;
  for (const char *Name : {"slow", "quick"})
    app::request(Name, [&] {
      std::chrono::hours Delay = *Name == 's' ? 1h : 0h;
      asio::co_spawn(Context, serve(Delay), asio::detached); // at: spawn
    });
  Context.run();
}
