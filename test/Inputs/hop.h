// Coroutines that move between the threads of app::Pool.

#ifndef TASKTRAIL_TEST_HOP_H
#define TASKTRAIL_TEST_HOP_H

#include "coroutine.h"
#include "pool.h"

namespace app {

/// Resumes on the pool, by a route that carries no task.
struct Hop : std::suspend_always {
  explicit Hop(Pool &Target) : Target(Target) {}
  void await_suspend(std::coroutine_handle<> Handle) { Target.post(Handle); }
  Pool &Target;
};

} // namespace app

#endif
