# libgccjit. Its C++ wrappers are listed so that the site is their caller.
# One mutex guards the whole compiler.
compiles:
  - engine: gccjit
    serial: true
    call:
      - gcc_jit_context_compile
      - gcc_jit_context_compile_to_file
      - gccjit::context::compile
      - gccjit::context::compile_to_file
