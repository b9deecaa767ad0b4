// ORC's lookups and LLVM's pipelines are timed through the C interface.
// RUN: %build_c %strict %s %llvm -o %t && %record %t
// RUN: %figures %t.log | FileCheck %s
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Transforms/PassBuilder.h>

static LLVMModuleRef define(const char *Name) {
  LLVMContextRef Context = LLVMContextCreate();
  LLVMModuleRef Module = LLVMModuleCreateWithNameInContext("jit", Context);
  LLVMTypeRef Int = LLVMInt32TypeInContext(Context);
  LLVMValueRef F =
      LLVMAddFunction(Module, Name, LLVMFunctionType(Int, 0, 0, 0));
  LLVMBuilderRef B = LLVMCreateBuilderInContext(Context);
  LLVMPositionBuilderAtEnd(B, LLVMAppendBasicBlockInContext(Context, F, ""));
  LLVMBuildRet(B, LLVMConstInt(Int, 0, 0));
  return Module;
}

int main(void) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMModuleRef Module = define("score");
  // CHECK: llvm-passes - llvm-c.c:[[@LINE+1]]{{$}}
  LLVMRunPasses(Module, "default<O2>", 0, LLVMCreatePassBuilderOptions());
  // CHECK-NEXT: llvm-passes - llvm-c.c:[[@LINE+1]]{{$}}
  LLVMRunPassManager(LLVMCreatePassManager(), Module);

  LLVMOrcLLJITRef Jit;
  LLVMOrcCreateLLJIT(&Jit, 0);
  LLVMOrcLLJITAddLLVMIRModule(Jit, LLVMOrcLLJITGetMainJITDylib(Jit),
                              LLVMOrcCreateNewThreadSafeModule(
                                  Module, LLVMOrcCreateNewThreadSafeContext()));
  LLVMOrcExecutorAddress Address;
  // CHECK-NEXT: orc score llvm-c.c:[[@LINE+1]]{{$}}
  LLVMOrcLLJITLookup(Jit, &Address, "score");
  // Looking code up is no compile.
  // CHECK-NEXT: end
  LLVMOrcLLJITLookup(Jit, &Address, "score");
  return ((int (*)(void))Address)();
}
