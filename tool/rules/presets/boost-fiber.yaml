# Boost.Fiber. Its scheduler is prebuilt, so a switch is each call into it that
# may run another fiber.
only-cxx: true

spawns:
  - call: [boost::fibers::fiber::fiber, boost::fibers::async]
    callable: $fn
    copies: true

switches:
  - call:
      - boost::fibers::context::yield
      - boost::fibers::context::suspend
      - boost::fibers::context::wait_until
      - boost::fibers::context::join
      - boost::fibers::context::resume
      - boost::fibers::wait_queue::suspend_and_wait*
      - boost::fibers::fiber::start_
      - boost::fibers::fiber::join
      - boost::fibers::barrier::wait
      - boost::fibers::*mutex::lock
      - boost::fibers::*mutex::try_lock
      - boost::fibers::*mutex::try_lock_until_
