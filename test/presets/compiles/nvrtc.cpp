// NVRTC's compile is timed. It needs no GPU.
// REQUIRES: nvrtc
// RUN: %build %s %nvrtc -o %t && %record %t
// RUN: %figures %t.log 'query.compile_ns > 0' | FileCheck %s
#include "Inputs/engine.h"
#include <nvrtc.h>

int main() {
  nvrtcProgram Kernel;
  nvrtcCreateProgram(&Kernel, "__global__ void fill(int *p) { *p = 1; }",
                     "fill.cu", 0, nullptr, nullptr);
  nvrtcResult Result;
  // CHECK: query nvrtc - nvrtc.cpp:[[@LINE+2]]
  // CHECK-NEXT: end
  app::request("query", [&] { Result = nvrtcCompileProgram(Kernel, 0, {}); });
  return Result != NVRTC_SUCCESS;
}
