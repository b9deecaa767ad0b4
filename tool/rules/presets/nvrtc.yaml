# NVIDIA's run-time compiler for CUDA C++.
compiles:
  - engine: nvrtc
    call: nvrtcCompileProgram
