# Folly's executors and futures. Its coroutines need no rule.
only-cxx: true

spawns:
  - call:
      - folly::*Executor::add
      - folly::Executor::addWithPriority
      - folly::ExecutorKeepAlive::add
      - folly::FutureExecutor::addFuture
      - folly::TimeoutManager::runAfterDelay
    callable: $0
    copies: true
  - call:
      - folly::EventBase::runInEventBaseThread*
      - folly::EventBase::runImmediatelyOrRunInEventBaseThread*
    callable: $-1
    copies: true
  - call: folly::EventBase::runInLoop
    callable: $c
    copies: true
  - call:
      - folly::Future::then*
      - folly::Future::ensure*
      - folly::Future::onTimeout
      - folly::SemiFuture::defer*
      - folly::via
    callable: $func
    copies: true
  - call: folly::Future::filter
    callable: $predicate
    copies: true

  - call: folly::EventBase::runInLoop
    skip: $callback
    because: a loop callback's run is not followed; a function's is
  - call: [folly::fibers::addTask*, folly::fibers::FiberManager::addTask*]
    skip: $func
    because: folly's fibers switch stacks inside the library

waits:
  - call:
      - folly::*Future::get
      - folly::*Future::getTry
      - folly::*Future::getVia
      - folly::*Future::wait
      - folly::*Future::waitVia
      - folly::Baton::wait
      - folly::Baton::try_wait_for
      - folly::Baton::try_wait_until
      - folly::ThreadPoolExecutor::join
      - folly::EventBase::runInEventBaseThreadAndWait
      - folly::coro::blocking_wait_fn::operator()
