# LLVM's pass pipelines, and its code generator where that is run directly. Many
# modules share a name, so none of these has a label.
compiles:
  - engine: llvm-passes
    call:
      - llvm::PassManager::run
      - llvm::legacy::PassManager::run
      - llvm::legacy::FunctionPassManager::run
      - LLVMRunPasses
      - LLVMRunPassesOnFunction
      - LLVMRunPassManager
      - LLVMRunFunctionPassManager
      - LLVMTargetMachineEmitToFile
      - LLVMTargetMachineEmitToMemoryBuffer
    except: llvm::detail::PassModel::run
