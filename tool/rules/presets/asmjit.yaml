# AsmJit. A builder or a compiler does its work as it is finalized. An assembler
# encodes each instruction as it is given, which is not timed.
only-cxx: true

compiles:
  - engine: asmjit
    call:
      - asmjit::BaseEmitter::finalize
      - asmjit::BaseBuilder::runPasses
      - asmjit::BaseBuilder::serializeTo
      - asmjit::JitRuntime::add
