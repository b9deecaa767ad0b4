// Folly's executors, futures and coroutines keep the job of whoever gave the
// work, and not of whoever keeps the promise.
// REQUIRES: folly
// RUN: %build -w %s %folly -o %t && %t && %record %t && %trails

#include "Inputs/engine.h"
#include <cassert>
#include <folly/coro/BlockingWait.h>
#include <folly/coro/Task.h>
#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/futures/Future.h>
#include <folly/io/async/EventBase.h>
using app::note;
using app::request;

static folly::coro::Task<int> awaiting(folly::SemiFuture<int> Given) {
  int Value = co_await std::move(Given);
  note("coroutine");
  co_return Value;
}

int main() {
  folly::CPUThreadPoolExecutor Pool(1);
  folly::EventBase Loop;
  folly::Promise<int> First, Second;
  auto Chain = folly::Future<int>::makeEmpty();
  auto Awaited = folly::SemiFuture<int>::makeEmpty();
  request("reader", [&] {
    // CHECK-DAG: add: reader > [[#@LINE+1]]
    Pool.add([Owned = std::make_unique<int>()] { note("add"); });
    // CHECK-DAG: keep-alive: reader > [[#@LINE+1]]
    getKeepAliveToken(Pool).add([](auto &&) { note("keep-alive"); });
    // CHECK-DAG: via: reader > [[#@LINE+1]]
    folly::via(&Pool, [] { note("via"); }).get();
    // CHECK-DAG: loop: reader > [[#@LINE+1]]
    Loop.runInEventBaseThreadAlwaysEnqueue([] { note("loop"); });
    // CHECK-DAG: in loop: reader > [[#@LINE+1]]
    Loop.runInLoop([] { note("in loop"); });

    auto Deferred = [](int N) { return note("defer"), N; };
    // CHECK-DAG: defer: reader > [[#@LINE+1]]
    Chain = First.getSemiFuture().deferValue(Deferred).via(&Pool);
    auto Throw = [](auto) -> int {
      note("value");
      throw std::bad_cast();
    };
    // CHECK-DAG: value: reader > [[#@LINE+1]]
    Chain = std::move(Chain).thenValue(Throw);
    auto Catch = [](const std::bad_cast &) { return note("error"), 7; };
    // CHECK-DAG: error: reader > [[#@LINE+1]]
    Chain = std::move(Chain).thenError(folly::tag<std::bad_cast>, Catch);
    // CHECK-DAG: ensure: reader > [[#@LINE+1]]
    Chain = std::move(Chain).ensure([] { note("ensure"); });

    // CHECK-DAG: coroutine: reader
    Awaited = co_withExecutor(&Pool, awaiting(Second.getSemiFuture())).start();
  });
  request("writer", [&] {
    First.setValue(1), Second.setValue(2);
    Loop.loopOnce();
  });
  assert(std::move(Chain).get() == 7);
  assert(folly::coro::blockingWait(std::move(Awaited)) == 2);
  Pool.join();
}
