// Coroutine types that await one another in the ways that libraries do.

#ifndef TASKTRAIL_TEST_WAITS_COROUTINES_H
#define TASKTRAIL_TEST_WAITS_COROUTINES_H

#include <coroutine>
#include <memory>
#include <type_traits>

template <class Result, bool IsLazy> struct Promise {
  Result get_return_object() {
    return {std::coroutine_handle<Promise>::from_promise(*this)};
  }
  std::conditional_t<IsLazy, std::suspend_always, std::suspend_never>
  initial_suspend() {
    return {};
  }
  std::suspend_always final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() { throw; }
};

struct Suspends {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() {}
};

struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

/// Is its own awaiter, and starts by symmetric transfer.
struct Lazy {
  using promise_type = Promise<Lazy, true>;
  std::coroutine_handle<> Body;
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) {
    return Body;
  }
  void await_resume() {}
};

/// Starts at once. Its awaiter refers to it.
struct Eager {
  using promise_type = Promise<Eager, false>;
  std::coroutine_handle<> Body;
  auto operator co_await() {
    struct Awaiter {
      Eager &Awaited;
      bool await_ready() { return Awaited.Body.done(); }
      void await_suspend(std::coroutine_handle<>) {}
      void await_resume() {}
    };
    return Awaiter{*this};
  }
};

/// Its awaiter has the promise, behind another field, and resumes it in place.
struct Nested {
  using promise_type = Promise<Nested, true>;
  std::coroutine_handle<promise_type> Body;
  auto operator co_await() {
    struct Awaiter {
      bool Ready;
      promise_type &Awaited;
      bool await_ready() { return Ready; }
      bool await_suspend(std::coroutine_handle<>) {
        std::coroutine_handle<promise_type>::from_promise(Awaited).resume();
        return true;
      }
      void await_resume() {}
    };
    return Awaiter{false, Body.promise()};
  }
};

/// Has no handle, only some state that it could share with its promise.
struct Future {
  using promise_type = Promise<Future, false>;
  Future(std::coroutine_handle<>) {}
  std::shared_ptr<bool> Done = std::make_shared<bool>();
  bool await_ready() { return *Done; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() {}
};

/// Awaits something that is no coroutine.
struct Signal {
  bool *Raised;
  bool await_ready() { return *Raised; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() {}
};

#endif
