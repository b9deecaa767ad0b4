// Writes the calls of tasktrail/detail/abi.h, their guards, and scopes.

#ifndef TASKTRAIL_PLUGIN_IR_EMITTER_H
#define TASKTRAIL_PLUGIN_IR_EMITTER_H

#include "plugin/Abi.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace tasktrail::plugin {

/// Code that runs only if a condition held, which it seldom does.
class Guarded {
public:
  /// Splits the block at \p Before.
  Guarded(llvm::Instruction *Before, llvm::Value *Condition);

  /// After the guarded code: \p Inside if that ran, and otherwise \p Otherwise,
  /// which defaults to zero.
  llvm::Value *result(llvm::Value *Inside, llvm::Value *Otherwise = nullptr);

  /// The end of the guarded code, to insert before.
  llvm::Instruction *End;

private:
  llvm::BasicBlock *Head, *Tail;
};

class Emitter : public llvm::IRBuilder<> {
public:
  using Exit = llvm::function_ref<void(llvm::Instruction *Before)>;

  Emitter(llvm::Module &M, bool IsCXX)
      : IRBuilder(M.getContext()), M(M), IsCXX(IsCXX) {}

  /// These two leave the insertion point inside the guarded code.
  Guarded ifNonZero(llvm::Instruction *Before, llvm::Value *Tested);
  Guarded ifOn(llvm::Instruction *Before);

  /// Declares the hook as the runtime does, and calls it.
  llvm::CallInst *hook(const EntryPoint &Called,
                       llvm::ArrayRef<llvm::Value *> Arguments = {});
  llvm::StructType *tokenType() {
    return llvm::StructType::get(getInt64Ty(), getInt64Ty());
  }
  llvm::Value *null() { return llvm::ConstantPointerNull::get(getPtrTy()); }
  llvm::AllocaInst *local(llvm::Function &F, llvm::Type *Type);

  /// Runs \p AtExit wherever control leaves \p Call, by return or by exception.
  /// A call may be replaced by an invoke.
  void afterCall(llvm::CallBase &Call, Exit AtExit);
  /// The same, for all of \p F.
  void atExits(llvm::Function &F, Exit AtExit);
  void leaveAfter(llvm::CallBase &Call, llvm::Value *Mark);
  void leaveAtExits(llvm::Function &F, llvm::Value *Mark);
  void leave(llvm::Instruction *Before, llvm::Value *Mark, bool Unwinding);

  llvm::Module &M;
  const bool IsCXX;

private:
  llvm::Type *typeOf(AbiType Kind);
  llvm::InvokeInst *makeInvoke(llvm::CallInst &Call);
  void setPersonality(llvm::Function &F);
};

/// Where \p Call has returned, and has not thrown.
llvm::Instruction *afterReturn(llvm::CallBase &Call);

/// The first instruction of \p F that is not one of its locals.
llvm::Instruction *startOfBody(llvm::Function &F);

} // namespace tasktrail::plugin

#endif
