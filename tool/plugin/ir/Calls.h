// Lists the calls in a function.

#ifndef TASKTRAIL_PLUGIN_IR_CALLS_H
#define TASKTRAIL_PLUGIN_IR_CALLS_H

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

namespace tasktrail::plugin {

/// Invokes too. The list is a copy, so code may be inserted as it is read.
template <class Test>
llvm::SmallVector<llvm::CallBase *, 4> callsIn(llvm::Function &F, Test Passes) {
  llvm::SmallVector<llvm::CallBase *, 4> Calls;
  for (llvm::Instruction &I : llvm::instructions(F))
    if (auto *Call = llvm::dyn_cast<llvm::CallBase>(&I); Call && Passes(*Call))
      Calls.push_back(Call);
  return Calls;
}

} // namespace tasktrail::plugin

#endif
