# Taskflow. A graph may run many times, so its nodes are not wrapped: each run
# is one task of whoever asked for it, and a node is a slice of that task.
only-cxx: true

spawns:
  - call: tf::Topology::Topology
    object: this
    through: [tf::Executor::run, tf::Executor::run_n, tf::Executor::run_until]
    runs-in: tf::Executor::_invoke_*_task
    runs-on: $node->_topology
  # The run's predicate and callback.
  - call: tf::Topology::Topology
    object: this
    runs-in: tf::Executor::_tear_down_topology
    runs-on: $tpg

  - call: [tf::*::async, tf::*::silent_async]
    callable: $-1
    copies: true
  - call: [tf::*::dependent_async, tf::*::silent_dependent_async]
    callable: $func
    copies: true

  - call: [tf::Executor::corun, tf::Runtime::corun]
    skip: $target
    because: a graph that is run from inside a task has no run of its own

waits:
  # A run's tf::Future is a std::future.
  - call:
      - tf::Executor::wait_for_all
      - tf::Executor::corun
      - tf::Executor::corun_until
      - tf::Runtime::corun
      - tf::Runtime::corun_all
      - tf::Subflow::join
