// Code for an LLVM that the adapter does not know still builds, and its JIT is
// listed as skipped.
// REQUIRES: old-llvm
// RUN: %compile -std=c++14 -Wall -Werror %old_llvm_include %s -o %t.o
// RUN: tasktrail sites --skipped %t.o | FileCheck %s
#include <llvm/ExecutionEngine/Orc/LLJIT.h>

// CHECK: compile {{.*}}orc{{.*}}orc-old-llvm.cpp:[[@LINE+1]] in makeJit {{[a-z]}}
auto makeJit() { return llvm::orc::LLJITBuilder().create(); }
