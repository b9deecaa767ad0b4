// The coroutine that is created in the argument is a new task.
// RUN: %build %strict -O0 %s -o %t && %record %t && %notes 4
// RUN: %build %strict -O2 %s -o %t && %record %t && %notes 4
// RUN: tasktrail tasks %t.log | FileCheck %s
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES
#include "Inputs/coroutine.h"
#include "Inputs/engine.h"
#include <vector>

std::vector<app::Lazy> Launched;
void launch([[maybe_unused]] const std::string &Stage, app::Lazy Started) { Launched.push_back(std::move(Started)); }
void launch(app::Lazy Started, const char *Stage) { launch(Stage, std::move(Started)); }
app::Lazy work() { co_return app::note("q:work"); }
void launchTwo() { launch(work(), "later"); }

// Each has one slice, since creating it and freeing it are none.
int main(int Count, char **) {
  // CHECK: [[JOB:t[0-9]+]] - q
  app::request("q", [&] {
    launch("constant", work());                             // CHECK-NEXT: [[JOB]] q constant 1 {{.*}}:[[@LINE]]
    launch(std::to_string(Count), [] { return work(); }()); // CHECK-NEXT: [[JOB]] q 1 1
    launchTwo();                                            // CHECK-NEXT: [[JOB]] q later 1 {{.*}}:[[@LINE]]
    app::Lazy Earlier = work();
    launch("none", std::move(Earlier)); // SITES: :[[@LINE]] {{.*}} not a call that creates
  });
  for (app::Lazy &Each : Launched)
    Each.resume();
  Launched.clear();
}
