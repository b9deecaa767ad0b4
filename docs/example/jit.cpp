// Writes an expression as LLVM IR, and hands it to an LLJIT.

#include "jit.h"
#include "functions.h"
#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

using namespace llvm;

namespace engine {

static const ExitOnError OrExit("engine: ");

static std::string toAssembly(const Expression &E) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "define i64 @" << E.Name << "(i64 %v0) {\n";
  for (auto [Index, Step] : enumerate(E.Steps))
    Out << "  %v" << Index + 1 << " = " << instructionOf(Step.Function)
        << " i64 %v" << Index << ", " << Step.Constant << "\n";
  Out << "  ret i64 %v" << E.Steps.size() << "\n}\n";
  return Text;
}

Jit::Jit() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Orc = OrExit(orc::LLJITBuilder().setNumCompileThreads(2).create());
}

Jit::~Jit() = default;

orc::JITDylib &Jit::add(const std::string &Library, const Expression &E) {
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Fault;
  auto Parsed = parseAssemblyString(toAssembly(E), Fault, *Context);
  if (!Parsed)
    OrExit(createStringError(Fault.getMessage()));
  orc::JITDylib &Added = OrExit(Orc->createJITDylib(Library));
  OrExit(Orc->addIRModule(Added, {std::move(Parsed), std::move(Context)}));
  return Added;
}

Jit::Code Jit::find(orc::JITDylib &Library, const Expression &E) {
  return OrExit(Orc->lookup(Library, E.Name)).toPtr<Code>();
}

} // namespace engine
