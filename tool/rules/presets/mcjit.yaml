# LLVM's MCJIT, which compiles inside whichever of these calls comes first.
# Later ones find the code.
compiles:
  - engine: mcjit
    cached: true
    call:
      - llvm::ExecutionEngine::getFunctionAddress
      - llvm::ExecutionEngine::getGlobalValueAddress
    label: $0
  - engine: mcjit
    cached: true
    call: llvm::ExecutionEngine::getPointerToFunction
    label: $0->getName()
  - engine: mcjit
    cached: true
    call:
      - llvm::ExecutionEngine::finalizeObject
      - llvm::ExecutionEngine::generateCodeForModule

  # The C interface.
  - engine: mcjit
    cached: true
    call: [LLVMGetFunctionAddress, LLVMGetGlobalValueAddress]
    label: $1
  - engine: mcjit
    cached: true
    call: LLVMGetPointerToGlobal
