# The standard's parallel algorithms, as libstdc++ builds them on oneTBB. Those
# that reduce, scan or invoke end in calls that the `tbb` preset names.
only-cxx: true

spawns:
  # Loops, and those with which a sort moves its elements.
  - call:
      - tbb::detail::d*::start_for<*, __pstl::__tbb_backend::__parallel_for_body>::run
      - tbb::detail::d*::start_for<*, __pstl::__tbb_backend::__merge_func::*::*::*>::run
    object: $context
    through:
      - std::*<__pstl::execution::parallel_policy>
      - std::*<__pstl::execution::parallel_unsequenced_policy>
    runs-in:
      - tbb::detail::d*::start_for<*, __pstl::__tbb_backend::__parallel_for_body>::execute
      - tbb::detail::d*::start_for<*, __pstl::__tbb_backend::__merge_func::*::*::*>::execute
    runs-on: $0.context
  # Sorts and merges.
  - call: __pstl::__tbb_backend::__task::spawn_root_and_wait
    object: $0._M_context
    runs-in: __pstl::__tbb_backend::__func_task::execute
    runs-on: $0.context

waits:
  - call:
      - std::*<__pstl::execution::parallel_policy>
      - std::*<__pstl::execution::parallel_unsequenced_policy>
