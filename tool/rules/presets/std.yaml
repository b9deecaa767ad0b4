# The C++ standard library's threads and waits, and its ways to construct in place.
only-cxx: true

spawns:
  - call: [std::thread::thread, std::jthread::jthread]
    callable: $0
    copies: true
    thread: true
  # The callable comes first, or after a launch policy.
  - call: std::async
    callable: $0
    copies: true
    thread: true
  - call: std::async
    callable: $1
    copies: true
    thread: true
    # That has its own rule, and Qt's headers are often no system headers.
    except: QThread::create

  # A rule may name a function that is given a packaged_task. Its task is kept
  # by the address of its shared state: libstdc++'s, or else libc++'s.
  - carries: true
    runs-in: [std::packaged_task::make_ready_at_thread_exit, std::packaged_task::operator()]
    runs-on: this->_M_state.get()
  - carries: true
    runs-in: [std::packaged_task::make_ready_at_thread_exit, std::packaged_task::operator()]
    runs-on: this->__p_.__state_

waits:
  - call:
      - std::thread::join
      - std::jthread::join
      - std::this_thread::sleep_for
      - std::this_thread::sleep_until
      - std::future::get
      - std::shared_future::get
      - std::counting_semaphore::acquire
      - std::counting_semaphore::try_acquire_for
      - std::counting_semaphore::try_acquire_until
      - std::latch::arrive_and_wait
      - std::barrier::arrive_and_wait
      - std::atomic_wait
      - std::atomic_wait_explicit
  # Futures, condition variables, latches, barriers and atomics, and the base
  # classes that each library gives them.
  - call: [std::*::wait, std::*::wait_for, std::*::wait_until]
  # A future waits as it is destroyed only if std::async made it.
  - destructor: std::future
  - destructor: std::jthread

factories:
  - std::make_unique
  - std::make_shared
  - std::allocate_shared
  - std::make_optional
  - std::construct_at
  - std::optional::optional
  - std::variant::variant
  - std::*::emplace
  - std::*::try_emplace
  - std::*::emplace_hint
  - std::*::emplace_after
  - std::*::emplace_back
  - std::*::emplace_front
