// An Asio handler is a task of whoever gave it, whoever runs the loop.
// REQUIRES: asio, boost-asio
// RUN: %build %strict %s -o %t && %t && %record %t && %trails
// RUN: %build %strict -DBOOST -std=c++14 %s -o %t && %record %t && %trails

#include "Inputs/net.h"

static net::io_context Loop;
static net::steady_timer Timer(Loop);
static net::local::stream_protocol::socket Left(Loop), Right(Loop);
static char Bytes[4];

static void function() { note("defer"); }

struct Ticker : net::coroutine {
  void operator()(Error = {}) {
    reenter(this) {
      // CHECK-DAG: tick: q > [[#@LINE+1]] > [[#@LINE+2]]
      yield Timer.async_wait(*this);
      yield net::post(Loop, std::move(*this));
      note("tick");
    }
  }
};

static void give() {
  // CHECK-DAG: post: q > [[#@LINE+1]]
  net::post(Loop, [Owned = std::make_unique<int>()] { note("post"); });
  // CHECK-DAG: dispatch: q > [[#@LINE+1]]
  net::dispatch(Loop, std::function<void()>([] { note("dispatch"); }));
  // CHECK-DAG: defer: q > [[#@LINE+1]]
  net::defer(Loop.get_executor(), function);
  // CHECK-DAG: member: q > [[#@LINE+1]]
  Loop.post([] { note("member"); });
  // CHECK-DAG: executor: q > [[#@LINE+1]]
  Loop.get_executor().post([] { note("executor"); }, std::allocator<void>());
  // CHECK-DAG: read: q > [[#@LINE+1]]
  net::async_read(Left, net::buffer(Bytes), [](Error, size_t Size) {
    note(Size == 4 ? "read" : "short");
  });
  // CHECK-DAG: sent: q > [[#@LINE+1]]
  Right.async_send(net::buffer("abc"), [](auto...) { note("sent"); });
  Ticker()();
}

int main() {
  net::local::connect_pair(Left, Right);
  app::request("q", give);
  app::request("runner", [] { Loop.run(); });
}
