// Boost.Thread's threads, executors and continuations are tasks of whoever gave
// the work, and not of whoever keeps the promise.
// REQUIRES: boost-thread, new-asio
// RUN: %build %strict -DBOOST_THREAD_VERSION=4 %s -o %t -lboost_thread && %t && %record %t && %trails

// Version 5 adds executors, with which Boost 1.74's futures do not compile.
// RUN: %build %strict -DBOOST_THREAD_VERSION=5 %new_asio %s -o %t %new_thread && %t
// RUN: %record %t && %trails --check-prefixes=CHECK,POOL

#include "Inputs/engine.h"
#include <boost/thread/future.hpp>
#include <boost/thread/scoped_thread.hpp>
#include <boost/thread/thread.hpp>
#include <cassert>
#if BOOST_THREAD_VERSION == 5
#include <boost/thread/executors/basic_thread_pool.hpp>
#endif
using app::note;
using boost::future;

static void say(const char *Text) { note(Text); }
static auto saying(const char *Text) {
  return [Text](future<int> Given) { return note(Text), Given.get(); };
}

static void threads() {
  // CHECK-DAG: thread: q > [[#@LINE+1]]
  boost::thread(say, "thread").join();
  const boost::thread::attributes Attributes;
  // CHECK-DAG: attributes: q > [[#@LINE+1]]
  boost::thread(Attributes, [] { note("attributes"); }).join();
  // CHECK-DAG: scoped: q > [[#@LINE+1]]
  boost::scoped_thread<> Scoped(say, "scoped");
  boost::thread_group Group;
  // CHECK-DAG: group: q > [[#@LINE+1]]
  Group.create_thread([] { note("group"); });
  Group.join_all();
  // CHECK-DAG: async: q > [[#@LINE+1]]
  assert(boost::async([] { return note("async"), 7; }).get() == 7);
}

int main() {
  app::request("q", threads);
  boost::promise<int> Promise;
  future<int> Result = Promise.get_future();
  app::request("reader", [&] {
    // CHECK-DAG: in place: reader > [[#@LINE+1]]
    Result = Result.then(boost::launch::sync, saying("in place"));
    // CHECK-DAG: on a thread: reader > [[#@LINE+1]]
    Result = Result.then(boost::launch::async, saying("on a thread"));
  });
#ifdef BOOST_THREAD_PROVIDES_EXECUTORS
  boost::basic_thread_pool Pool(1);
  boost::packaged_task<void()> Packaged([] { note("packaged"); });
  app::request("pooled", [&] {
    // POOL-DAG: then: pooled > [[#@LINE+1]]
    Result = Result.then(Pool, saying("then"));
    // POOL-DAG: submit: pooled > [[#@LINE+1]]
    Pool.submit([] { note("submit"); });
    // POOL-DAG: packaged: pooled > [[#@LINE+1]]
    Pool.submit(std::move(Packaged));
    // POOL-DAG: on the pool: pooled > [[#@LINE+1]]
    boost::async(Pool, [] { note("on the pool"); }).get();
  });
#endif
  app::request("writer", [&] { Promise.set_value(7); });
  assert(Result.get() == 7);
}
