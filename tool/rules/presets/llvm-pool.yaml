# LLVM's thread pools.
spawns:
  - call:
      - llvm::ThreadPoolInterface::async
      - llvm::ThreadPool::async
      - llvm::ThreadPoolTaskGroup::async
    callable: $F
  - call: llvm::parallel::TaskGroup::spawn
    callable: $0
