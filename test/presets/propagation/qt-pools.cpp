// Qt's pools, threads and futures keep the job of whoever gave the work, and
// leave no task pending.
// REQUIRES: qt
// RUN: %build %strict %s %qt -lQt6Concurrent -o %t && %t && %record %t && %trails
// RUN: %rows tasks %t.log 'site["line"] if state != "done" else None' | count 0

#include "Inputs/engine.h"
#include <QtConcurrent/QtConcurrentMap>
#include <QtConcurrent/QtConcurrentRun>
#include <QtConcurrent/qtconcurrenttask.h>
#include <QtCore/QThread>
#include <cassert>
#include <thread>
using app::note;

static void say(const char *Text) { note(Text); }

struct Runnable : QRunnable {
  void run() override {
    note("runnable");
    // The class is no pool, so this is no worker.
    // CHECK-DAG: inner: q > {{[0-9]+}} > [[#@LINE+1]]
    std::thread(say, "inner").join();
  }
};

struct Thread : QThread {
  void run() override { note("subclass"); }
};

static void pools() {
  QThreadPool Pool;
  // CHECK-DAG: function: q > [[#@LINE+1]]
  Pool.start([] { note("function"); });
  // CHECK-DAG: runnable: q > [[#@LINE+1]]
  Pool.start(new Runnable);
  // CHECK-DAG: created: q > [[#@LINE+1]]
  Pool.start(QRunnable::create([] { note("created"); }));
  // CHECK-DAG: run: q > [[#@LINE+1]]
  QtConcurrent::run(&Pool, say, "run").waitForFinished();
  auto Promising = [](QPromise<int> &Out) {
    note("promise"), Out.addResult(7);
  };
  // CHECK-DAG: promise: q > [[#@LINE+1]]
  assert(QtConcurrent::run(Promising).result() == 7);
  // CHECK-DAG: task: q > [[#@LINE+1]]
  QtConcurrent::task([] { note("task"); }).spawn().waitForFinished();
  QList<int> Items(20);
  // CHECK-DAG: map: q > [[#@LINE+1]]
  QtConcurrent::blockingMap(Items, [](int) { note("map"), app::burn(200); });
}

static void threads() {
  Thread Own;
  QThread Looping;
  // CHECK-DAG: subclass: q > [[#@LINE+1]]
  Own.start(), Own.wait();
  Looping.start(), Looping.quit(), Looping.wait();
  // CHECK-DAG: create: q > [[#@LINE+1]]
  std::unique_ptr<QThread> Made(QThread::create(say, "create"));
  Made->start(), Made->wait();
}

int main() {
  app::request("q", pools), app::request("q", threads);
  QPromise<QString> Promise;
  QFuture<void> Last;
  Promise.start();
  app::request("reader", [&] {
    auto Say = [](QString Text) { note(Text.toStdString()); };
    // CHECK-DAG: then: reader > [[#@LINE+1]]
    Last = Promise.future().then(Say);
    // CHECK-DAG: pooled: reader > [[#@LINE+1]]
    Last = Last.then(QtFuture::Launch::Async, [] { note("pooled"), throw 1; });
    // CHECK-DAG: failed: reader > [[#@LINE+1]]
    Last = Last.onFailed([](int) { note("failed"); });
  });
  app::request("writer", [&] { Promise.addResult("then"), Promise.finish(); });
  Last.waitForFinished();
  QThreadPool::globalInstance()->waitForDone();
}
