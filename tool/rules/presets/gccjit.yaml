# libgccjit. Its C++ wrappers are listed so that the site is their caller.
compiles:
  - engine: gccjit
    call:
      - gcc_jit_context_compile
      - gcc_jit_context_compile_to_file
      - gccjit::context::compile
      - gccjit::context::compile_to_file
