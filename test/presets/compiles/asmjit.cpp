// Finalizing AsmJit's compiler, and adding the code to a runtime, are compiles.
// REQUIRES: asmjit
// RUN: %build %s -lasmjit -o %t && %record %t
// RUN: %figures %t.log | FileCheck %s
#ifdef __x86_64__
#include <asmjit/x86.h>
namespace host = asmjit::x86;
#else
#include <asmjit/a64.h>
namespace host = asmjit::a64;
#endif

int main() {
  asmjit::JitRuntime Runtime;
  asmjit::CodeHolder Code;
  Code.init(Runtime.environment());
  host::Compiler Compiler(&Code);
  Compiler.addFunc(asmjit::FuncSignatureT<int>());
  host::Gp Result = Compiler.newInt32();
  Compiler.mov(Result, 7);
  Compiler.ret(Result);
  Compiler.endFunc();
  // CHECK: asmjit - asmjit.cpp:[[@LINE+1]]{{$}}
  Compiler.finalize();
  int (*Function)();
  // CHECK-NEXT: asmjit - asmjit.cpp:[[@LINE+2]]{{$}}
  // CHECK-NEXT: end
  Runtime.add(&Function, &Code);
  return Function() != 7;
}
