# Asio, standalone or as part of Boost, and Beast. A handler is a task.
only-cxx: true

spawns:
  # A function that returns the coroutine, or else the coroutine.
  - call: [asio::co_spawn, boost::asio::co_spawn]
    callable: $f
    copies: true
    returns-coroutine: true
  - call: [asio::co_spawn, boost::asio::co_spawn]
    coroutine: $a
  - call: [asio::spawn, boost::asio::spawn]
    callable: $function
    copies: true

  # Since Boost 1.80, whoever resumed a coroutine or a fiber starts the operation
  # that it awaits, once it has suspended.
  - call:
      - asio::detail::awaitable_frame_base::after_suspend
      - asio::detail::spawned_thread_base::suspend_with
      - boost::asio::detail::awaitable_frame_base::after_suspend
      - boost::asio::detail::spawned_thread_base::suspend_with
    continues: true
    object: this
    runs-on: this
    runs-in:
      - asio::detail::awaitable_frame_base::resume
      - asio::detail::spawned_*_thread::resume
      - boost::asio::detail::awaitable_frame_base::resume
      - boost::asio::detail::spawned_*_thread::resume

  # The parameter's name depends on the function and on the version. An
  # operation that was deferred starts when it is called with a handler.
  - call:
      - asio::post
      - asio::dispatch
      - asio::defer
      - asio::async_*
      - asio::*::async_*
      - asio::*::*::async_*
      - asio::experimental::detail::*::async_*
      - asio::co_spawn
      - asio::spawn
      - asio::experimental::co_spawn
      - asio::deferred_*::operator()
      - asio::experimental::deferred_*::operator()
      - boost::asio::post
      - boost::asio::dispatch
      - boost::asio::defer
      - boost::asio::async_*
      - boost::asio::*::async_*
      - boost::asio::*::*::async_*
      - boost::asio::experimental::detail::*::async_*
      - boost::asio::co_spawn
      - boost::asio::spawn
      - boost::asio::experimental::co_spawn
      - boost::asio::deferred_*::operator()
      - boost::asio::experimental::deferred_*::operator()
    callable: $token
    copies: true
    only-void: true
    adapter: __asio_hooks
  - call:
      - asio::operator|
      - asio::experimental::operator|
      - boost::asio::operator|
      - boost::asio::experimental::operator|
    callable: $tail
    copies: true
    only-void: true
    adapter: __asio_hooks
  - call:
      - asio::deferred_t::operator()
      - asio::experimental::deferred_t::operator()
      - boost::asio::deferred_t::operator()
      - boost::asio::experimental::deferred_t::operator()
    skip: $function
    because: the type of a deferred step is part of the call's result
  - call:
      - asio::async_*
      - asio::*::async_*
      - asio::*::*::async_*
      - asio::io_context::post
      - asio::io_context::dispatch
      - asio::io_context::strand::post
      - asio::io_context::strand::dispatch
      - boost::asio::async_*
      - boost::asio::*::async_*
      - boost::asio::*::*::async_*
      - boost::asio::io_context::post
      - boost::asio::io_context::dispatch
      - boost::asio::io_context::strand::post
      - boost::asio::io_context::strand::dispatch
      - boost::beast::async_*
      - boost::beast::*::async_*
      - boost::beast::*::*::async_*
    callable: $handler
    copies: true
    only-void: true
    adapter: __asio_hooks

  # An executor's own functions take plain callables.
  - call:
      - asio::strand::execute
      - asio::strand::post
      - asio::strand::dispatch
      - asio::strand::defer
      - asio::*::basic_executor_type::execute
      - asio::*::basic_executor_type::post
      - asio::*::basic_executor_type::dispatch
      - asio::*::basic_executor_type::defer
      - boost::asio::strand::execute
      - boost::asio::strand::post
      - boost::asio::strand::dispatch
      - boost::asio::strand::defer
      - boost::asio::*::basic_executor_type::execute
      - boost::asio::*::basic_executor_type::post
      - boost::asio::*::basic_executor_type::dispatch
      - boost::asio::*::basic_executor_type::defer
      - asio::basic_system_executor::execute
      - asio::basic_system_executor::post
      - asio::basic_system_executor::dispatch
      - asio::basic_system_executor::defer
      - asio::executor::post
      - asio::executor::dispatch
      - asio::executor::defer
      - asio::io_context::strand::post
      - asio::io_context::strand::dispatch
      - asio::io_context::strand::defer
      - boost::asio::basic_system_executor::execute
      - boost::asio::basic_system_executor::post
      - boost::asio::basic_system_executor::dispatch
      - boost::asio::basic_system_executor::defer
      - boost::asio::executor::post
      - boost::asio::executor::dispatch
      - boost::asio::executor::defer
      - boost::asio::io_context::strand::post
      - boost::asio::io_context::strand::dispatch
      - boost::asio::io_context::strand::defer
      - asio_execution_execute_fn::impl::operator()
      - asio::execution::detail::any_executor_base::execute
      - boost::asio::execution::detail::any_executor_base::execute
    callable: $f
    copies: true

waits:
  # The handlers that io_context::run calls have their own time.
  - call:
      - asio::thread_pool::join
      - asio::thread_pool::wait
      - asio::basic_waitable_timer::wait
      - asio::basic_deadline_timer::wait
      - asio::io_context::run
      - asio::io_context::run_for
      - asio::io_context::run_until
      - asio::io_context::run_one
      - asio::io_context::run_one_for
      - asio::io_context::run_one_until
      - boost::asio::thread_pool::join
      - boost::asio::thread_pool::wait
      - boost::asio::basic_waitable_timer::wait
      - boost::asio::basic_deadline_timer::wait
      - boost::asio::io_context::run
      - boost::asio::io_context::run_for
      - boost::asio::io_context::run_until
      - boost::asio::io_context::run_one
      - boost::asio::io_context::run_one_for
      - boost::asio::io_context::run_one_until

adapters:
  # The others need this one, and all of Asio starts with its configuration.
  - after: asio/detail/config.hpp
    header: asio-hooks
  - after: asio/async_result.hpp
    beside: [asio::async_result, boost::asio::async_result]
    header: asio-result
  - after: asio/associator.hpp
    beside: [asio::associator, boost::asio::associator]
    header: asio-associator
  - after: asio/associated_executor.hpp
    beside: [asio::associated_executor, boost::asio::associated_executor]
    header: asio-executor
  - after: asio/associated_allocator.hpp
    beside: [asio::associated_allocator, boost::asio::associated_allocator]
    header: asio-allocator
