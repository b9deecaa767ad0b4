# oneTBB. Its declarations live in numbered namespaces, which move between
# versions.
only-cxx: true

spawns:
  - call:
      - tbb::detail::d*::task_group::run
      - tbb::detail::d*::task_group::run_and_wait
      - tbb::detail::d*::task_group::defer
      - tbb::detail::d*::isolated_task_group::run
      - tbb::detail::d*::isolated_task_group::run_and_wait
      - tbb::detail::d*::task_arena::enqueue
      - tbb::detail::d*::task_arena::execute
      - tbb::detail::d*::enqueue
      - tbb::detail::d*::parallel_for
    callable: $f
    copies: true
  - call:
      - tbb::detail::d*::parallel_for
      - tbb::detail::d*::parallel_for_each
      - tbb::detail::d*::make_filter
      - tbb::detail::d*::filter::filter
    callable: $body
    copies: true

  # The other algorithms split and join their bodies, or take several, so no
  # wrapper will do. All the pieces of one call share an object of TBB's own.
  - call: tbb::detail::d*::start_*reduce::run
    object: $context
    through: tbb::detail::d*::parallel_*reduce
    runs-in: tbb::detail::d*::start_*reduce::execute
    runs-on: $0.context
  - call: tbb::detail::d*::invoke_recursive_separation
    except: tbb::detail::d*::invoke_recursive_separation
    object: $context
    through: tbb::detail::d*::parallel_invoke
    runs-in:
      - tbb::detail::d*::function_invoker::execute
      - tbb::detail::d*::invoke_subroot_task::execute
    runs-on: $0.context
  - call: tbb::detail::d*::start_scan::start_scan
    object: $w_o
    through: tbb::detail::d*::parallel_scan
    runs-in:
      - tbb::detail::d*::start_scan::execute
      - tbb::detail::d*::finish_scan::execute
      - tbb::detail::d*::sum_node::execute
      - tbb::detail::d*::final_sum::execute
    runs-on: this->m_wait_context
  # A sort first tests, in parallel too, whether it has anything to do.
  - call:
      - tbb::detail::d*::start_for<tbb::detail::d*::quick_sort_range>::run
      - tbb::detail::d*::start_for<*, tbb::detail::d*::quick_sort_pretest_body>::run
    object: $context
    through: tbb::detail::d*::parallel_sort
    runs-in:
      - tbb::detail::d*::start_for<tbb::detail::d*::quick_sort_range>::execute
      - tbb::detail::d*::start_for<*, tbb::detail::d*::quick_sort_pretest_body>::execute
    runs-on: $0.context

  - call:
      - tbb::detail::d*::input_node::input_node
      - tbb::detail::d*::function_node::function_node
      - tbb::detail::d*::multifunction_node::multifunction_node
      - tbb::detail::d*::continue_node::continue_node
      - tbb::detail::d*::async_node::async_node
    skip: $body
    because: a node of a flow graph runs for whoever sends it a message, which is not followed

waits:
  # The caller runs tasks meanwhile. Their time is theirs, and not the wait's.
  - call:
      - tbb::detail::d*::*task_group*::wait
      - tbb::detail::d*::*task_group::run_and_wait
      - tbb::detail::d*::task_arena::execute
      - tbb::detail::d*::parallel_for
      - tbb::detail::d*::parallel_for_each
      - tbb::detail::d*::parallel_reduce
      - tbb::detail::d*::parallel_deterministic_reduce
      - tbb::detail::d*::parallel_invoke
      - tbb::detail::d*::parallel_scan
      - tbb::detail::d*::parallel_sort
      - tbb::detail::d*::parallel_pipeline
      - tbb::detail::d*::concurrent_bounded_queue::pop
      - tbb::detail::d*::concurrent_bounded_queue::push

# A resumable task keeps its stack, and may wake on another thread.
switches:
  - call: tbb::detail::r*::suspend

adapters:
  - after: oneapi/tbb/parallel_for.h
    beside: tbb::detail::d1::parallel_for_body_wrapper
    header: tbb-loop
