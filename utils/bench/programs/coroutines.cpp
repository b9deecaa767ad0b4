// coroutines COUNT: resumes a task's coroutine from outside the task.

#include "measure.h"
#include <coroutine>

struct Resumable {
  struct promise_type {
    Resumable get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> Handle;
};

[[gnu::noinline]] static Resumable forever() {
  for (;;)
    co_await std::suspend_always();
}

int main(int, char **Arguments) {
  std::coroutine_handle<> Handle;
  bench::runNow([&] { Handle = forever().Handle; });
  bench::report(
      bench::costOf(std::atol(Arguments[1]), [&](long) { Handle.resume(); }));
  Handle.destroy();
}
