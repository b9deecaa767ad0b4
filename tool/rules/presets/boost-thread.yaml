# Boost.Thread's threads, futures and executors.
only-cxx: true

spawns:
  - call: boost::async<boost::executors::*>
    callable: $f
    copies: true
  - call:
      - boost::thread::thread
      - boost::scoped_thread::scoped_thread
      - boost::strict_scoped_thread::strict_scoped_thread
      - boost::async
    callable: $f
    copies: true
    thread: true
  - call: boost::thread_group::create_thread
    callable: $0
    copies: true
    thread: true
  # Without version 4 of the interface, a future is a unique_future.
  - call: [boost::future::then, boost::unique_future::then, boost::shared_future::then]
    callable: $-1
    copies: true
  - call:
      - boost::executors::*::submit
      - boost::executors::detail::*::submit_at
      - boost::executors::detail::*::submit_after
    callable: $0
    copies: true
  - carries: true
    runs-in: [boost::packaged_task::make_ready_at_thread_exit, boost::packaged_task::operator()]
    runs-on: this->task.get()

waits:
  - call:
      - boost::thread::join
      - boost::thread::timed_join
      - boost::thread::try_join_for
      - boost::thread::try_join_until
      - boost::thread_group::join_all
      - boost::executors::basic_thread_pool::join
      - boost::this_thread::sleep
      - boost::this_thread::sleep_for
      - boost::this_thread::sleep_until
      - boost::*future::get
      - boost::detail::basic_future::wait
      - boost::detail::basic_future::wait_for
      - boost::detail::basic_future::wait_until
      - boost::wait_for_all
      - boost::wait_for_any
      - boost::condition_variable*::wait
      - boost::condition_variable*::wait_for
      - boost::condition_variable*::wait_until
      - boost::condition_variable*::timed_wait
      - boost::barrier::wait
      - boost::barrier::count_down_and_wait
      - boost::latch::wait
      - boost::latch::count_down_and_wait
