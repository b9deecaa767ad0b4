# LLVM's threads, pools and parallel loops.
only-cxx: true

spawns:
  - call:
      - llvm::ThreadPoolInterface::async
      - llvm::ThreadPool::async
      - llvm::ThreadPoolTaskGroup::async
    callable: $F
    copies: true
  - call: llvm::parallel::TaskGroup::spawn
    callable: $0
    copies: true
  - call: llvm::thread::thread
    callable: $f
    copies: true
    thread: true
  - call: [llvm::parallelForEach, llvm::parallelForEachError, llvm::parallelTransformReduce]
    callable: $-1
    copies: true
  - call: llvm::parallelFor
    skip: $Fn
    because: the parameter does not own the callable
  - call: llvm::parallelSort
    skip: $Comp
    because: a slice for each comparison would cost more than the sort

waits:
  - call:
      - llvm::ThreadPoolInterface::wait
      - llvm::ThreadPool::wait
      - llvm::ThreadPoolTaskGroup::wait
      - llvm::parallel::TaskGroup::sync
      - llvm::thread::join
      - llvm::parallelFor*
      - llvm::parallelTransformReduce
