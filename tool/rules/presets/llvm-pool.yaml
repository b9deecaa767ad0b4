# LLVM's thread pools.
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
