// A pipeline is one compile, whatever pipelines are nested in it.
// RUN: %build %s %llvm -o %t && %record %t
// RUN: %figures %t.log | FileCheck %s
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Support/SourceMgr.h>
using namespace llvm;

int main() {
  LLVMContext Context;
  SMDiagnostic Fault;
  auto Code =
      parseAssemblyString("define void @f() { ret void }", Fault, Context);
  FunctionAnalysisManager OfFunctions;
  ModuleAnalysisManager OfModules;
  OfFunctions.registerPass([] { return PassInstrumentationAnalysis(); });
  OfModules.registerPass([] { return PassInstrumentationAnalysis(); });
  OfModules.registerPass(
      [&] { return FunctionAnalysisManagerModuleProxy(OfFunctions); });

  // CHECK: llvm-passes - llvm-passes.cpp:[[@LINE+1]]{{$}}
  FunctionPassManager().run(*Code->begin(), OfFunctions);
  ModulePassManager Nested;
  Nested.addPass(createModuleToFunctionPassAdaptor(FunctionPassManager()));
  // CHECK-NEXT: llvm-passes - llvm-passes.cpp:[[@LINE+1]]{{$}}
  Nested.run(*Code, OfModules);
  // CHECK-NEXT: llvm-passes - llvm-passes.cpp:[[@LINE+2]]{{$}}
  // CHECK-NEXT: end
  legacy::PassManager().run(*Code);
}
