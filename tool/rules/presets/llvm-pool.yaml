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

waits:
  - call:
      - llvm::ThreadPoolInterface::wait
      - llvm::ThreadPool::wait
      - llvm::ThreadPoolTaskGroup::wait
      - llvm::parallel::TaskGroup::sync
