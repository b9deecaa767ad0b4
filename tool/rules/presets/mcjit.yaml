# LLVM's MCJIT, which compiles inside whichever of these calls comes first.
compiles:
  - engine: mcjit
    call:
      - llvm::ExecutionEngine::getFunctionAddress
      - llvm::ExecutionEngine::getGlobalValueAddress
    label: $0
  - engine: mcjit
    call: llvm::ExecutionEngine::getPointerToFunction
    label: $0->getName()
  - engine: mcjit
    call:
      - llvm::ExecutionEngine::finalizeObject
      - llvm::ExecutionEngine::generateCodeForModule

  # The C interface.
  - engine: mcjit
    call: [LLVMGetFunctionAddress, LLVMGetGlobalValueAddress]
    label: $1
  - engine: mcjit
    call: LLVMGetPointerToGlobal
