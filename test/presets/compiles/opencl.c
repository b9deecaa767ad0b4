// Building an OpenCL program is a compile, in one step or in two.
// REQUIRES: pocl
// RUN: %build_c %s -lOpenCL -o %t
// RUN: export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=%t.d
// RUN: %record %t && %figures %t.log | FileCheck %s
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(void) {
  cl_platform_id Platform;
  cl_device_id Device;
  clGetPlatformIDs(1, &Platform, NULL);
  clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL);
  cl_context Context = clCreateContext(NULL, 1, &Device, NULL, NULL, NULL);
  const char *Text = "kernel void fill(global int *p) { *p = 1; }";
  cl_program Whole = clCreateProgramWithSource(Context, 1, &Text, NULL, NULL);
  cl_program Part = clCreateProgramWithSource(Context, 1, &Text, NULL, NULL);
  // CHECK: opencl hash:{{.*}} opencl.c:[[@LINE+1]]{{$}}
  cl_int Fault = clBuildProgram(Whole, 0, NULL, "", NULL, NULL);
  // The same source and options are a recompile, however the text is split.
  const char *Halves[] = {Text, Text + 6};
  size_t Sizes[] = {6, 0};
  Whole = clCreateProgramWithSource(Context, 2, Halves, Sizes, NULL);
  // CHECK-NEXT: opencl hash:{{.*}} opencl.c:[[@LINE+1]] again
  Fault |= clBuildProgram(Whole, 0, NULL, "", NULL, NULL);
  // CHECK-NEXT: opencl hash:{{.*}} opencl.c:[[@LINE+1]]{{$}}
  Fault |= clCompileProgram(Part, 0, NULL, "-w", 0, NULL, NULL, NULL, NULL);
  // CHECK-NEXT: opencl - opencl.c:[[@LINE+1]]
  Fault |= !clLinkProgram(Context, 1, &Device, "", 1, &Part, NULL, NULL, NULL);
  // CHECK-NEXT: end
  return Fault != 0;
}
