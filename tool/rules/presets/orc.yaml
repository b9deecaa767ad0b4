# LLVM's LLJIT and LLLazyJIT. The adapter finds the compiles, wherever they run.
adapters:
  - after: llvm/ExecutionEngine/Orc/LLJIT.h
    header: orc

compiles:
  - engine: orc
    call: llvm::orc::LLJITBuilderSetters::create
    adapter: __orc
    waits:
      - llvm::orc::LLJIT::lookup
      - llvm::orc::LLJIT::lookupLinkerMangled
      - llvm::orc::LLJIT::initialize
      - llvm::orc::LLJIT::deinitialize
      - llvm::orc::ExecutionSession::lookup
  - engine: orc
    call: llvm::orc::ExecutorProcessControl::getDispatcher
    adapter: __orc_dispatcher
    except: llvm::orc::*::*

  # The C interface builds a JIT with no threads, which compiles inside the first
  # lookup that needs a module.
  - engine: orc
    cached: true
    call: LLVMOrcLLJITLookup
    label: $2
  - engine: orc
    cached: true
    call: LLVMOrcExecutionSessionLookup
