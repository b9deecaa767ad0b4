# Boost.Context's fibers, and Boost.Coroutine2, which is built on them.
spawns:
  - call:
      - boost::context::fiber::fiber
      - boost::context::callcc
      - boost::coroutines2::detail::pull_coroutine::pull_coroutine
      - boost::coroutines2::detail::push_coroutine::push_coroutine
    callable: $fn
    copies: true

switches:
  - call:
      - boost::context::detail::jump_fcontext
      - boost::context::detail::ontop_fcontext
