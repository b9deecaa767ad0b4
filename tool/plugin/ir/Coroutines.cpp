// The frame gets a slot for the task. It is filled before each suspension and
// entered on each resumption, on whichever thread that is.
//
// Once await_suspend has published the handle, another thread may resume and
// free the frame. So nothing goes between coro.save and coro.suspend. The hook
// that leaves the task goes at the end of the function that Clang wraps
// await_suspend in, and takes no arguments: any would be read from the frame.

#include "plugin/ir/Coroutines.h"
#include "plugin/Compat.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tasktrail::plugin {

/// Not IntrinsicInst, which would miss an invoke.
static SmallVector<CallBase *, 16> intrinsicCalls(Function &F) {
  SmallVector<CallBase *, 16> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->getIntrinsicID())
      Calls.push_back(Call);
  return Calls;
}

static void leaveIf(Instruction *Before, Value *Condition, Emitter &B) {
  if (Condition)
    Before = B.ifNonZero(Before, Condition).End;
  B.ifOn(Before);
  B.hook(hooks::coro_leave);
}

/// If await_suspend throws or returns false, the coroutine goes on running.
static void leaveInAwaitSuspend(Function &Wrapper, bool MayDecline,
                                Emitter &B) {
  SmallVector<ReturnInst *, 2> Returns;
  for (BasicBlock &Block : Wrapper)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      Returns.push_back(Return);
  for (ReturnInst *Return : Returns)
    leaveIf(Return, MayDecline ? Return->getReturnValue() : nullptr, B);
}

/// New blocks are needed, since a resumption shares its target with the path on
/// which await_ready was true.
static void enterAfterSuspend(CallBase &Suspend, Value *Slot, Emitter &B) {
  auto *Dispatch = cast<SwitchInst>(Suspend.getParent()->getTerminator());
  for (auto Case : Dispatch->cases()) {
    BasicBlock *Target = Case.getCaseSuccessor();
    BasicBlock *Edge = BasicBlock::Create(B.getContext(), "tasktrail.resume",
                                          Target->getParent(), Target);
    Target->replacePhiUsesWith(Dispatch->getParent(), Edge);
    Case.setSuccessor(Edge);
    Instruction *Jump = BranchInst::Create(Target, Edge);
    Jump->setDebugLoc(Suspend.getDebugLoc());
    B.ifOn(Jump);
    B.hook(Case.getCaseValue()->isZero() ? hooks::coro_resume
                                         : hooks::coro_destroy,
           B.CreateLoad(B.tokenType(), Slot, /*isVolatile=*/true));
  }
}

void instrumentCoroutine(Function &F, Emitter &B) {
  // Volatile accesses keep it one field of the frame.
  AllocaInst *Slot = B.local(F, B.tokenType());
  SmallPtrSet<Function *, 8> Wrappers;
  for (CallBase *Call : intrinsicCalls(F)) {
    switch (Intrinsic::ID ID = Call->getIntrinsicID()) {
    case Intrinsic::coro_begin:
      B.SetInsertPoint(Call->getNextNode());
      B.ifOn(B.CreateStore(Constant::getNullValue(B.tokenType()), Slot,
                           /*isVolatile=*/true)
                 ->getNextNode());
      B.hook(hooks::coro_begin);
      break;
    case Intrinsic::coro_save:
      // Read each time: a tasktrail::Job or Stage may have changed it.
      B.ifOn(Call);
      B.CreateStore(B.hook(hooks::current), Slot,
                    /*isVolatile=*/true);
      break;
    case Intrinsic::coro_await_suspend_void:
    case Intrinsic::coro_await_suspend_bool:
    case Intrinsic::coro_await_suspend_handle: {
      auto *Wrapper =
          cast<Function>(Call->getArgOperand(2)->stripPointerCasts());
      if (Wrappers.insert(Wrapper).second)
        leaveInAwaitSuspend(*Wrapper, ID == Intrinsic::coro_await_suspend_bool,
                            B);
      break;
    }
    case Intrinsic::coro_suspend:
      enterAfterSuspend(*Call, Slot, B);
      break;
    case Intrinsic::coro_free:
      // It ran off its end, was destroyed, or threw out of its first call.
      leaveIf(Call, nullptr, B);
      break;
    case Intrinsic::coro_end:
      // An exception that leaves a resumption passes no coro.free.
      if (cast<Constant>(Call->getArgOperand(1))->isOneValue()) {
        Instruction *Next = Call->getNextNode();
        B.SetInsertPoint(Next);
        leaveIf(Next, isResumption(B, Call), B);
      }
      break;
    default:
      break;
    }
  }
}

void endJobWithCoroutine(Function &F, Emitter &B) {
  for (CallBase *Call : intrinsicCalls(F))
    if (Call->getIntrinsicID() == Intrinsic::coro_free) {
      B.ifOn(Call);
      B.hook(hooks::coro_end_job);
    }
}

CallBase &wrapCoroutine(Function &F) {
  Function *Wrapper =
      Function::Create(F.getFunctionType(), F.getLinkage(), "", F.getParent());
  Wrapper->copyAttributesFrom(&F);
  Wrapper->removeFnAttr(Attribute::PresplitCoroutine);
  Wrapper->setComdat(F.getComdat());
  Wrapper->takeName(&F);
  F.replaceAllUsesWith(Wrapper);
  F.setName(Wrapper->getName() + ".body");
  F.setLinkage(GlobalValue::InternalLinkage);

  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", Wrapper));
  SmallVector<Value *, 8> Arguments(make_pointer_range(Wrapper->args()));
  CallInst *Call = B.CreateCall(&F, Arguments);
  Call->setCallingConv(F.getCallingConv());
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
  return *Call;
}

} // namespace tasktrail::plugin
