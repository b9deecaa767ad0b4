// A handler is a task wherever Asio is given it: inside a token, by a channel, as
// the completion of co_spawn, or to start an operation that was deferred.
// REQUIRES: asio, new-asio
// RUN: %build -w %s -o %t && %t && %record %t && %trails
// RUN: %build -w %new_asio %s -o %t && %t && %record %t && %trails --check-prefixes=CHECK,NEW

#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include "Inputs/net.h"
#include <asio/experimental/channel.hpp>
#if ASIO_VERSION < 102400
#include <asio/experimental/append.hpp>
#include <asio/experimental/as_tuple.hpp>
#include <asio/experimental/deferred.hpp>
#endif
using namespace net;
using namespace net::experimental;
using namespace std::chrono_literals;

static io_context Loop;
static steady_timer Timer(Loop), Never(Loop, 1h);
static channel<void(Error, int)> Channel(Loop);
static auto Strand = make_strand(Loop);

static auto saying(std::string Text) {
  return [Text, Owned = std::make_unique<int>()](auto &&...) { note(Text); };
}
static awaitable<void> body(const char *Text) { co_return note(Text); }

static void give() {
  // CHECK-DAG: as_tuple: q > [[#@LINE+1]]
  Timer.async_wait(as_tuple([](std::tuple<Error>) { note("as_tuple"); }));
  auto Token =
      append([](Error, int N) { note(N == 7 ? "append" : "lost"); }, 7);
  // CHECK-DAG: append: q > [[#@LINE+1]]
  Timer.async_wait(Token);
  auto OnStrand = [](auto) {
    note(Strand.running_in_this_thread() ? "strand" : "lost");
  };
  // CHECK-DAG: strand: q > [[#@LINE+1]]
  Timer.async_wait(as_tuple(bind_executor(Strand, OnStrand)));
  // CHECK-DAG: sent: q > [[#@LINE+1]]
  Channel.async_send(Error(), 1, saying("sent"));

  // CHECK-DAG: body: q > [[#@LINE+2]]
  // CHECK-DAG: completion: q > [[#@LINE+1]]
  co_spawn(Loop, body("body"), saying("completion"));
  // CHECK-DAG: made: q > [[#@LINE+2]]
  // CHECK-DAG: both: q > [[#@LINE+1]]
  co_spawn(Loop, [] { return body("made"); }, saying("both"));

#if ASIO_VERSION >= 103100
  // NEW-DAG: consign: q > [[#@LINE+1]]
  post(Loop, consign(saying("consign"), std::make_unique<int>()));
  auto TimedOut = [](Error Why) { note(Why ? "cancel_after" : "lost"); };
  // NEW-DAG: cancel_after: q > [[#@LINE+1]]
  Never.async_wait(cancel_after(1ms, TimedOut));
  // NEW-DAG: bound: q > [[#@LINE+1]]
  Timer.async_wait(bind_executor(Strand, as_tuple(saying("bound"))));
#endif
}

int main() {
  auto Called = Timer.async_wait(deferred), Piped = Timer.async_wait(deferred);
  app::request("q", give);
  app::request("later", [&] {
    // CHECK-DAG: received: later > [[#@LINE+1]]
    Channel.async_receive(saying("received"));
    // CHECK-DAG: deferred: later > [[#@LINE+1]]
    std::move(Called)(saying("deferred"));
    // CHECK-DAG: piped: later > [[#@LINE+1]]
    std::move(Piped) | saying("piped");
  });
  app::request("runner", [] { Loop.run(); });
}
