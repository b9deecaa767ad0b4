# OpenCL. Its C++ wrappers are listed so that the site is their caller.
compiles:
  - engine: opencl
    call:
      - clBuildProgram
      - clCompileProgram
      - clLinkProgram
      - cl::Program::build
      - cl::Program::compile
      - cl::linkProgram
