// The calls in which MCJIT compiles are timed, through C++ and through C.
// RUN: %build %s %llvm -o %t && %record %t
// RUN: %figures %t.log | FileCheck %s
#include <llvm-c/ExecutionEngine.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/MCJIT.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
using namespace llvm;

int main() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  LLVMContext Context;
  SMDiagnostic Fault;
  auto Define = [&](std::string Name) {
    std::string Text = "define i32 @" + Name + "() { ret i32 0 }";
    return parseAssemblyString(Text, Fault, Context);
  };
  std::unique_ptr<ExecutionEngine> Jit(EngineBuilder(Define("a")).create());
  // CHECK: mcjit a mcjit.cpp:[[@LINE+1]]
  uint64_t Address = Jit->getFunctionAddress("a");
  Jit->addModule(Define("b"));
  // CHECK-NEXT: mcjit b mcjit.cpp:[[@LINE+1]]
  Jit->getPointerToFunction(Jit->FindFunctionNamed("b"));
  Jit->addModule(Define("c"));
  // CHECK-NEXT: mcjit c mcjit.cpp:[[@LINE+1]]
  LLVMGetFunctionAddress(wrap(Jit.get()), "c");
  Jit->addModule(Define("d"));
  // CHECK-NEXT: mcjit - mcjit.cpp:[[@LINE+1]]
  Jit->finalizeObject();
  // Looking code up is no compile, but another engine's work is a recompile.
  Jit->getFunctionAddress("a");
  Jit.reset(EngineBuilder(Define("a")).create());
  // CHECK-NEXT: mcjit a mcjit.cpp:[[@LINE+1]] again
  Address = Jit->getFunctionAddress("a");
  // CHECK-NEXT: end
  return reinterpret_cast<int (*)()>(Address)();
}
