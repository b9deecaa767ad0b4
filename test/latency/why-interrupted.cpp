// A coroutine that is destroyed was suspended until then. `why` says when much of
// a job's path is another job that ran inside it.
// RUN: %build %s -o %t && %truth %t
// RUN: tasktrail why outer %t.log 2>&1 | FileCheck %s
// RUN: tasktrail why inner %t.log 2>&1 | not grep note:

// CHECK: note: at least {{.*}} ms of `run` is other work

#include "Inputs/coroutine.h"
#include "Inputs/truth.h"
#include <optional>

static app::Lazy waitForever() { co_await std::suspend_always(); }

int main() {
  truth::Path Path("cancelled");
  std::optional<app::Lazy> Body;
  Path.request([&] { Body.emplace(waitForever()).resume(); });
  truth::work(60);
  Body.reset();
  Path.was("suspended");

  app::request("outer", [] { app::request("inner", [] { truth::work(40); }); });
}
