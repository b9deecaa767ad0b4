// Coroutine types and awaiters for the tests.

#ifndef TASKTRAIL_TEST_COROUTINE_H
#define TASKTRAIL_TEST_COROUTINE_H

#include <coroutine>
#include <utility>

namespace app {

/// Starts at once, and frees itself at its end.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
};

/// Starts when it is resumed or awaited, and then resumes whoever awaited it.
class Lazy {
public:
  struct promise_type {
    std::coroutine_handle<> Next = std::noop_coroutine();
    Lazy get_return_object() { return Lazy(*this); }
    std::suspend_always initial_suspend() { return {}; }
    auto final_suspend() noexcept {
      struct Transfer : std::suspend_always {
        std::coroutine_handle<> To;
        std::coroutine_handle<>
        await_suspend(std::coroutine_handle<>) noexcept {
          return To;
        }
      };
      return Transfer{{}, Next};
    }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };

  Lazy(Lazy &&Other) : Self(std::exchange(Other.Self, {})) {}
  ~Lazy() {
    if (Self)
      Self.destroy();
  }
  void resume() { Self.resume(); }

  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> Waiter) {
    Self.promise().Next = Waiter;
    return Self;
  }
  void await_resume() {}

private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Lazy(promise_type &Promise) : Self(Handle::from_promise(Promise)) {}
  Handle Self;
};

/// Holds one coroutine until it is opened.
class Gate {
public:
  auto operator co_await() {
    struct Wait : std::suspend_always {
      Gate &At;
      void await_suspend(std::coroutine_handle<> Waiter) { At.Held = Waiter; }
    };
    return Wait{{}, *this};
  }
  void open() { std::exchange(Held, {}).resume(); }

private:
  std::coroutine_handle<> Held;
};

} // namespace app

#endif
