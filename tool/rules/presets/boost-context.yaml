# Boost.Context's fibers, and Boost.Coroutine and Coroutine2, which are built on
# them.
only-cxx: true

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
      - boost::coroutines::detail::coroutine_context::jump
