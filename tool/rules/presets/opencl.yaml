# OpenCL. Its C++ wrappers are listed so that the site is their caller.
compiles:
  - engine: opencl
    call: clCreateProgramWithSource
    only-labels: true
    label-texts: [$1, $2, $3]
  # These may reuse the address of a program that had a source.
  - engine: opencl
    call:
      - clCreateProgramWithBinary
      - clCreateProgramWithIL
      - clCreateProgramWithBuiltInKernels
    only-labels: true
  - engine: opencl
    call: [clBuildProgram, clCompileProgram]
    label-of: $0
    label: $3
  - engine: opencl
    call: clLinkProgram
    labels-result: true
  - engine: opencl
    call:
      - cl::Program::build
      - cl::Program::compile
      - cl::linkProgram
