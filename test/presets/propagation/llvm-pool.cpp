// Work given to LLVM's thread pool is a task, and its future keeps its value.
// RUN: %build %strict -isystem $(llvm-config --includedir) %s -o %t \
// RUN:   $(llvm-config --ldflags --libs support)
// RUN: %t && %record %t && %trails
// RUN: tasktrail sites --skipped %t | FileCheck %s --check-prefix=SKIPPED

#include "Inputs/engine.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/thread.h"
using app::note;

static int twice(int N) { return note("arguments"), 2 * N; }

int main() {
  llvm::DefaultThreadPool Pool;
  llvm::ThreadPoolTaskGroup Group(Pool);
  app::request("q", [&] {
    // CHECK-DAG: lambda: q > [[#@LINE+1]]
    Pool.async([] { note("lambda"); });
    // CHECK-DAG: arguments: q > [[#@LINE+1]]
    assert(Pool.async(twice, 21).get() == 42);
    // CHECK-DAG: named group: q > [[#@LINE+1]]
    Pool.async(Group, [] { note("named group"); });
    // CHECK-DAG: group: q > [[#@LINE+1]]
    Group.async([] { note("group"); });
    // CHECK-DAG: thread: q > [[#@LINE+1]]
    llvm::thread([] { note("thread"); }).join();

    std::vector<int> All(50);
    // CHECK-DAG: each: q > [[#@LINE+1]]
    llvm::parallelForEach(All, [](int) { note("each"); });
    auto One = [](int) { return note("reduce"), 1; };
    // CHECK-DAG: reduce: q > [[#@LINE+1]]
    assert(llvm::parallelTransformReduce(All, 0, std::plus(), One) == 50);
    // SKIPPED: llvm::parallelFor {{.*}}:[[#@LINE+1]]
    llvm::parallelFor(0, 2, [](size_t) {});
  });
  Pool.wait();
}
