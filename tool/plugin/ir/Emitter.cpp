#include "plugin/ir/Emitter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/EscapeEnumerator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tasktrail::plugin {

Instruction *startOfBody(Function &F) {
  return &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

Guarded::Guarded(Instruction *Before, Value *Condition)
    : Head(Before->getParent()) {
  End = SplitBlockAndInsertIfThen(
      Condition, Before->getIterator(), /*Unreachable=*/false,
      MDBuilder(Before->getContext()).createUnlikelyBranchWeights());
  Tail = Before->getParent();
}

Value *Guarded::result(Value *Inside, Value *Otherwise) {
  PHINode *Merged = PHINode::Create(Inside->getType(), 2, "", Tail->begin());
  Merged->addIncoming(Inside, End->getParent());
  Merged->addIncoming(
      Otherwise ? Otherwise : Constant::getNullValue(Inside->getType()), Head);
  return Merged;
}

Guarded Emitter::ifNonZero(Instruction *Before, Value *Tested) {
  SetInsertPoint(Before);
  Guarded Code(Before, CreateIsNotNull(Tested));
  SetInsertPoint(Code.End);
  return Code;
}

Guarded Emitter::ifOn(Instruction *Before) {
  SetInsertPoint(Before);
  LoadInst *On = CreateLoad(getInt8Ty(),
                            M.getOrInsertGlobal("__tasktrail_on", getInt8Ty()));
  On->setNoSanitizeMetadata();
  return ifNonZero(Before, On);
}

Type *Emitter::typeOf(AbiType Kind) {
  switch (Kind) {
  case AbiType::Void:
    return getVoidTy();
  case AbiType::Int32:
    return getInt32Ty();
  case AbiType::Int64:
    return getInt64Ty();
  case AbiType::Pointer:
    return getPtrTy();
  case AbiType::Token:
    return tokenType();
  case AbiType::Callback:
    return StructType::get(getPtrTy(), getPtrTy());
  }
  llvm_unreachable("every AbiType is handled");
}

CallInst *Emitter::hook(const EntryPoint &Called, ArrayRef<Value *> Arguments) {
  SmallVector<Value *, 5> Words;
  SmallVector<Type *, 5> Types;
  for (auto [Kind, Argument] : zip_equal(Called.Parameters, Arguments))
    // A token is passed as its two words.
    if (Kind == AbiType::Token) {
      Words.append(
          {CreateExtractValue(Argument, 0), CreateExtractValue(Argument, 1)});
      Types.append(2, getInt64Ty());
    } else {
      Words.push_back(Argument);
      Types.push_back(typeOf(Kind));
    }
  CallInst *Call = CreateCall(
      M.getOrInsertFunction(
          Called.Symbol,
          FunctionType::get(typeOf(Called.Result), Types, /*isVarArg=*/false)),
      Words);
  Call->setDoesNotThrow();
  // A hook judges the open scopes by its caller's frame.
  Call->setTailCallKind(CallInst::TCK_NoTail);
  return Call;
}

AllocaInst *Emitter::local(Function &F, Type *Type) {
  IRBuilder<> AtEntry(&F.getEntryBlock(), F.getEntryBlock().begin());
  return AtEntry.CreateAlloca(Type);
}

void Emitter::setPersonality(Function &F) {
  if (F.hasPersonalityFn())
    return;
  F.setPersonalityFn(cast<Constant>(
      M.getOrInsertFunction(IsCXX ? "__gxx_personality_v0"
                                  : "__gcc_personality_v0",
                            FunctionType::get(getInt32Ty(), /*isVarArg=*/true))
          .getCallee()));
}

InvokeInst *Emitter::makeInvoke(CallInst &Call) {
  Function &F = *Call.getFunction();
  setPersonality(F);
  BasicBlock *Block = Call.getParent();
  BasicBlock *Pad = BasicBlock::Create(Context, "tasktrail.cleanup", &F);
  SetInsertPoint(Pad);
  SetCurrentDebugLocation(Call.getDebugLoc());
  CreateResume(CreateLandingPad(StructType::get(getPtrTy(), getInt32Ty()), 0));
  changeToInvokeAndSplitBasicBlock(&Call, Pad);
  return cast<InvokeInst>(Block->getTerminator());
}

Instruction *afterReturn(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  return SplitBlockPredecessors(Invoke->getNormalDest(), Invoke->getParent(),
                                ".tasktrail")
      ->getTerminator();
}

void Emitter::afterCall(CallBase &Call, Exit AtExit) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke && (Call.doesNotThrow() || Call.getFunction()->doesNotThrow()))
    return AtExit(Call.getNextNode());
  if (!Invoke)
    Invoke = makeInvoke(cast<CallInst>(Call));

  // The return and the exception each get a block that only this call leads to.
  BasicBlock *From = Invoke->getParent();
  if (!Invoke->getNormalDest()->getSinglePredecessor())
    SplitBlockPredecessors(Invoke->getNormalDest(), From, ".tasktrail");
  if (!Invoke->getUnwindDest()->getSinglePredecessor())
    SplitBlockPredecessors(Invoke->getUnwindDest(), From, ".tasktrail");
  // A pad with only catch clauses is not entered for other exceptions.
  Invoke->getLandingPadInst()->setCleanup(true);
  for (BasicBlock *Next : {Invoke->getNormalDest(), Invoke->getUnwindDest()})
    AtExit(&*Next->getFirstInsertionPt());
}

void Emitter::leave(Instruction *Before, Value *Mark, bool Unwinding) {
  ifNonZero(Before, Mark);
  hook(Unwinding ? hooks::fail : hooks::leave, Mark);
}

void Emitter::leaveAfter(CallBase &Call, Value *Mark) {
  afterCall(Call, [&](Instruction *Before) {
    leave(Before, Mark, isa_and_nonnull<LandingPadInst>(Before->getPrevNode()));
  });
}

void Emitter::atExits(Function &F, Exit AtExit) {
  if (!F.doesNotThrow())
    setPersonality(F);
  for (BasicBlock &Block : F)
    if (LandingPadInst *Pad = Block.getLandingPadInst())
      Pad->setCleanup(true);
  SmallVector<Instruction *, 4> Exits;
  EscapeEnumerator Enumerator(F, "tasktrail.cleanup");
  while (IRBuilder<> *Next = Enumerator.Next())
    Exits.push_back(&*Next->GetInsertPoint());
  for_each(Exits, AtExit);
}

void Emitter::leaveAtExits(Function &F, Value *Mark) {
  atExits(F, [&](Instruction *Before) {
    leave(Before, Mark, isa<ResumeInst>(Before));
  });
}

} // namespace tasktrail::plugin
