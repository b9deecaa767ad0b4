// A task, job or compile is failed if an exception leaves it, but not if it
// catches the exception itself, or only runs while another unwinds.
// RUN: %build %strict -O2 %s -o %t && %record %t
// RUN: %rows jobs %t.log 'name, failed' | FileCheck %s
// RUN: %rows tasks %t.log 'stage if failed else None' | FileCheck %s --check-prefix=TASKS

#include "Inputs/coroutine.h"
#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

template <class Function> static void ignoringErrors(Function Body) {
  try {
    Body();
  } catch (int) {
  }
}

TASKTRAIL_JOB("name: $0") static app::Lazy later(const char *, bool Throws) {
  if (Throws)
    throw 0;
  co_return;
}

struct Cleanup {
  ~Cleanup() {
    app::request("cleanup", [] {});
    tasktrail::Job Own("cleanup object");
  }
};

int main() {
  // CHECK: throws True
  // CHECK-NEXT: cleanup False
  // CHECK-NEXT: cleanup object False
  ignoringErrors([] {
    app::request("throws", [] {
      Cleanup Last;
      throw 0;
    });
  });
  // CHECK-NEXT: catches False
  // TASKS-NOT: returning
  // TASKS: throwing
  app::request("catches", [] {
    app::runNow("returning", [] { ignoringErrors([] { throw 0; }); });
    ignoringErrors([] { app::runNow("throwing", [] { throw 0; }); });
  });
  // CHECK-NEXT: object True
  ignoringErrors([] {
    tasktrail::Job Own("object");
    throw 0;
  });
  // CHECK-NEXT: coroutine False
  // CHECK-NEXT: throwing coroutine True
  later("coroutine", false).resume();
  ignoringErrors([] { later("throwing coroutine", true).resume(); });
}
