// The frame gets a tasktrail_coroutine. Its task is noted before each
// suspension and entered on each resumption, on whichever thread that is.
//
// Once await_suspend has published the handle, another thread may resume and
// free the frame. So nothing goes between coro.save and coro.suspend. The hook
// that leaves the task goes at the end of the function that Clang wraps
// await_suspend in, and takes no arguments: any would be read from the frame.

#include "plugin/ir/Coroutines.h"
#include "plugin/Compat.h"
#include "plugin/ir/Calls.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace tasktrail::plugin {

/// Not IntrinsicInst, which would miss an invoke.
static SmallVector<CallBase *, 4> intrinsicCalls(Function &F) {
  return callsIn(F, [](CallBase &Each) { return Each.getIntrinsicID(); });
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
static void enterAfterSuspend(CallBase &Suspend, Value *Slot, Value *Frame,
                              Emitter &B) {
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
    if (Case.getCaseValue()->isZero())
      B.hook(hooks::coro_wake, {Slot, Frame});
    else
      B.hook(hooks::coro_destroy, B.CreateLoad(B.tokenType(), Slot));
  }
}

static void suspend(CallBase &Save, const Await &Described, Value *Slot,
                    Value *Frame, SiteTable &Table, Emitter &B) {
  // Any address will do for an awaiter of no size.
  Value *Awaiter = Slot;
  if (Described.IsInitial)
    Awaiter = B.null();
  else if (Described.AwaiterSize)
    Awaiter = awaitAfter(Save)->getArgOperand(0);
  B.ifOn(&Save);
  B.hook(hooks::coro_suspend,
         {Slot, Described.Number ? Table.site(*Described.Number) : B.null(),
          Awaiter, B.getInt64(Described.IsInitial ? 0 : Described.AwaiterSize),
          Frame, B.CreateIntrinsic(B.getInt64Ty(), Intrinsic::coro_size, {})});
}

static void finishAndLeave(Instruction *Before, Value *Slot, Emitter &B) {
  B.ifOn(Before);
  B.hook(hooks::coro_finish, Slot);
  B.hook(hooks::coro_leave);
}

void instrumentCoroutine(Function &F, const Awaits &Suspensions,
                         SiteTable &Table, Emitter &B) {
  Type *Kept = ArrayType::get(B.getInt64Ty(), sizeof(tasktrail_coroutine) / 8);
  AllocaInst *Slot = B.local(F, Kept);
  Value *Frame = nullptr;
  SmallPtrSet<Function *, 8> Wrappers;
  for (CallBase *Call : intrinsicCalls(F)) {
    switch (Intrinsic::ID ID = Call->getIntrinsicID()) {
    case Intrinsic::coro_begin: {
      Frame = Call;
      B.SetInsertPoint(Call->getNextNode());
      B.ifOn(B.CreateStore(Constant::getNullValue(Kept), Slot)->getNextNode());
      bool HasResult = !F.getReturnType()->isVoidTy() || F.hasStructRetAttr();
      B.hook(hooks::coro_start, {Slot, Frame, B.getInt32(HasResult)});
      break;
    }
    case Intrinsic::coro_save:
      if (isFinalSuspension(*Call)) {
        B.ifOn(Call);
        B.hook(hooks::coro_finish, Slot);
      } else {
        suspend(*Call, Suspensions.lookup(Call), Slot, Frame, Table, B);
      }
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
      enterAfterSuspend(*Call, Slot, Frame, B);
      break;
    case Intrinsic::coro_free:
      // It ran off its end, was destroyed, or threw out of its first call.
      finishAndLeave(Call, Slot, B);
      break;
    case Intrinsic::coro_end:
      // An exception that leaves a resumption passes no coro.free.
      if (cast<Constant>(Call->getArgOperand(1))->isOneValue()) {
        Instruction *Next = Call->getNextNode();
        B.SetInsertPoint(Next);
        finishAndLeave(B.ifNonZero(Next, isResumption(B, Call)).End, Slot, B);
      }
      break;
    default:
      break;
    }
  }
}

void endJobWithCoroutine(Function &F, Value *IsJob, Emitter &B) {
  for (CallBase *Call : intrinsicCalls(F))
    if (Call->getIntrinsicID() == Intrinsic::coro_free ||
        (Call->getIntrinsicID() == Intrinsic::coro_save &&
         isFinalSuspension(*Call))) {
      B.ifNonZero(B.ifOn(Call).End, IsJob);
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
