# The C++ standard library's threads and waits, and its ways to construct in place.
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
  - std::make_optional
  - std::optional::emplace
  - std::*::emplace_back
  - std::*::emplace_front
