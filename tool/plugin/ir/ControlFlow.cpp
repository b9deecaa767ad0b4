// A setjmp becomes, in outline:
//
//   depth = __tasktrail_depth()
//   if (result = setjmp(buffer)) __tasktrail_landed(depth)
//
// The depth is kept in volatile memory, since a longjmp restores registers.

#include "plugin/ir/ControlFlow.h"
#include "plugin/ir/Calls.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace tasktrail::plugin {

static SmallVector<CallBase *, 4> directCallsOf(Function &Callee) {
  SmallVector<CallBase *, 4> Calls;
  for (Use &Each : Callee.uses())
    if (auto *Call = dyn_cast<CallBase>(Each.getUser());
        Call && Call->isCallee(&Each))
      Calls.push_back(Call);
  return Calls;
}

static void instrumentSetjmp(CallBase &Call, Emitter &B) {
  if (!isa<CallInst>(Call) || !Call.getType()->isIntegerTy() ||
      Call.isMustTailCall())
    return;
  AllocaInst *Slot = B.local(*Call.getFunction(), B.getInt32Ty());
  Guarded On = B.ifOn(&Call);
  Value *Depth = On.result(B.hook(hooks::depth));
  B.SetInsertPoint(&Call);
  B.CreateStore(Depth, Slot, /*isVolatile=*/true);
  B.ifOn(B.ifNonZero(Call.getNextNode(), &Call).End);
  B.hook(hooks::landed,
         B.CreateLoad(B.getInt32Ty(), Slot, /*isVolatile=*/true));
}

static void instrumentLongjmp(CallBase &Call, Emitter &B) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return;
  B.ifOn(&Call);
  B.hook(hooks::jump, Call.getArgOperand(0));
}

/// The prelude's __slice holds only a mark, and its destructor cannot tell why
/// it runs. Its callers have no handlers, so what follows a pad is unwinding.
static void failIfUnwinding(CallBase &Destruction, Emitter &B) {
  if (!isa<CallInst>(Destruction) ||
      none_of(inverse_depth_first(Destruction.getParent()),
              [](BasicBlock *Block) { return Block->isLandingPad(); }))
    return;
  B.SetInsertPoint(&Destruction);
  B.leave(&Destruction,
          B.CreateLoad(B.getInt32Ty(), Destruction.getArgOperand(0)),
          /*Unwinding=*/true);
  Destruction.eraseFromParent();
}

FrameWords prepareAnchor(Instruction *Before, Emitter &B) {
  AllocaInst *Canary = B.local(*Before->getFunction(), B.getInt64Ty());
  // This tells the opening hook that a scope left here before is abandoned.
  B.SetInsertPoint(Before);
  B.CreateStore(B.getInt64(0), Canary);
  // C++ may be inlined into a coroutine, where the optimizer would keep the
  // address from one resumption to the next.
  if (B.IsCXX)
    return {Canary, Canary};
  return {Canary, B.CreateIntrinsic(Intrinsic::addressofreturnaddress,
                                    {B.getPtrTy()}, {})};
}

void forgetLocalObjects(CallBase &Spawn, Emitter &B) {
  Function &F = *Spawn.getFunction();
  for (Value *Argument : Spawn.args()) {
    auto *Local = dyn_cast<AllocaInst>(Argument->stripPointerCasts());
    if (!Local || !Local->isStaticAlloca() || F.isPresplitCoroutine())
      continue;
    SmallVector<Instruction *, 4> Ends;
    for (User *Each : Local->users())
      if (auto *Call = dyn_cast<CallBase>(Each);
          Call && Call->getIntrinsicID() == Intrinsic::lifetime_end)
        Ends.push_back(Call);
    // Without optimization there are no lifetimes but the function's.
    if (Ends.empty())
      for (BasicBlock &Block : F)
        if (isa<ReturnInst, ResumeInst>(Block.getTerminator()) &&
            !Block.getTerminatingMustTailCall())
          Ends.push_back(Block.getTerminator());
    for (Instruction *Before : Ends) {
      B.ifOn(Before);
      B.hook(hooks::forget_object, Local);
    }
  }
}

void takeOverIndirectCalls(Function &F, Emitter &B) {
  for (CallBase *Call :
       callsIn(F, [](CallBase &Each) { return Each.isIndirectCall(); })) {
    Guarded On = B.ifOn(Call);
    B.leaveAfter(*Call, On.result(B.hook(hooks::take_over)));
  }
}

static bool callsMember(const CallBase &Call, StringRef MangledName) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->getName().contains(MangledName);
}

static bool alwaysReturnsFalse(const Function &F) {
  const auto *Return = dyn_cast_or_null<ReturnInst>(
      F.size() == 1 ? F.front().getTerminator() : nullptr);
  const auto *Result = dyn_cast_or_null<ConstantInt>(
      Return ? Return->getReturnValue() : nullptr);
  return Result && Result->isZero();
}

static void announceEagerStart(Function &F, Emitter &B) {
  // Clang emits the initial suspension first.
  auto Ready = callsIn(
      F, [](CallBase &Each) { return callsMember(Each, "11await_ready"); });
  if (!Ready.empty() && alwaysReturnsFalse(*Ready[0]->getCalledFunction()))
    return;
  for (CallBase *Begin : callsIn(F, [](CallBase &Each) {
         return Each.getIntrinsicID() == Intrinsic::coro_begin;
       })) {
    B.ifOn(Begin->getNextNode());
    B.hook(hooks::coro_run);
  }
}

void instrumentControlFlow(Module &M, Emitter &B) {
  auto ForCallsOf = [&](std::initializer_list<StringRef> Names, auto Change) {
    for (StringRef Name : Names)
      if (Function *Callee = M.getFunction(Name))
        for (CallBase *Call : directCallsOf(*Callee))
          Change(*Call, B);
  };
  ForCallsOf(
      {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "llvm.eh.sjlj.setjmp"},
      instrumentSetjmp);
  ForCallsOf({"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"},
             instrumentLongjmp);
  ForCallsOf({"_ZN11__tasktrail7__sliceD1Ev", "_ZN11__tasktrail7__sliceD2Ev"},
             failIfUnwinding);
  for (Function &F : M)
    if (F.isPresplitCoroutine())
      announceEagerStart(F, B);
}

void failJobWithCoroutine(Function &F, Value *IsJob, Emitter &B) {
  for (CallBase *Call : callsIn(F, [](CallBase &Each) {
         return callsMember(Each, "19unhandled_exception");
       })) {
    B.ifNonZero(B.ifOn(Call).End, IsJob);
    B.hook(hooks::coro_fail);
  }
}

} // namespace tasktrail::plugin
