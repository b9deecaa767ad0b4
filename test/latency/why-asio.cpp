// `why` follows Asio's callbacks, and its coroutines into those that they await.
// REQUIRES: asio
// RUN: %build %s -o %t && %truth %t

// Older versions of Asio do not know that Clang has coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include "Inputs/truth.h"
#include <utility>

#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
using namespace std::chrono_literals;
using truth::work;

static void callbacks() {
  truth::Path Path("callbacks");
  asio::io_context Loop;
  asio::steady_timer Timer(Loop, 120ms);
  Path.request([&] {
    asio::post(Loop, [] { work(30); });
    Path.was("run");
    Timer.async_wait([&](asio::error_code) {
      Path.was("queued");
      work(50);
      Path.was("run");
      asio::post(Loop, [&] {
        Path.was("queued");
        truth::compile("route", 70);
        Path.was("compile");
      });
    });
  });
  Loop.run();
}

static asio::awaitable<void> render(truth::Path &Path) {
  Path.was("queued");
  truth::compile("page", 80);
  Path.was("compile");
  co_return;
}

static asio::awaitable<void> serve(asio::io_context &Loop, truth::Path &Path) {
  Path.was("queued");
  asio::steady_timer Timer(Loop, 120ms);
  co_await Timer.async_wait(asio::use_awaitable);
  Path.was("suspended");
  co_await asio::co_spawn(Loop, render(Path), asio::use_awaitable);
  Path.was("suspended");
  work(50);
  Path.was("run");
}

static void coroutines() {
  truth::Path Path("coroutines");
  asio::io_context Loop;
  Path.request(
      [&] { asio::co_spawn(Loop, serve(Loop, Path), asio::detached); });
  Loop.run();
}

int main() {
  callbacks();
  coroutines();
}
