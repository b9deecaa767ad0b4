// A plain LLJIT is timed when built as LLVM itself is, and from preprocessed
// source, as distcc and some caches compile it.
// RUN: %plain -E %llvm_include -fno-rtti -fno-exceptions %s -o %t.ii
// RUN: %build -O1 -fno-rtti -fno-exceptions %t.ii %llvm -o %t \
// RUN:   -fplugin-arg-tasktrail-rules=%root/test/.tasktrail
// RUN: %record %t && %figures %t.log | FileCheck %s
#include "Inputs/engine.h"
#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
using namespace llvm;

int main() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  // CHECK: query orc f orc-flags.cpp:[[@LINE+1]]
  auto Jit = cantFail(orc::LLJITBuilder().setNumCompileThreads(1).create());
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Fault;
  auto Code =
      parseAssemblyString("define void @f() { ret void }", Fault, *Context);
  cantFail(Jit->addIRModule({std::move(Code), std::move(Context)}));
  app::request("query", [&] { cantFail(Jit->lookup("f")); });
}
