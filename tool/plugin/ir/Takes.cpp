// No function brackets that code. It starts where the call returns, and is
// taken to end at the first of these: the same call again, the end of the
// outermost loop around the call, or the end of the function. The slice's mark
// is kept in a local, which is cleared as the slice ends.

#include "plugin/ir/Takes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace tasktrail::plugin {

static SmallVector<BasicBlock *, 4> blocksAfterLoop(CallBase &Call) {
  DominatorTree Dominators(*Call.getFunction());
  LoopInfo Loops(Dominators);
  SmallVector<BasicBlock *, 4> After;
  if (Loop *Around = Loops.getLoopFor(Call.getParent()))
    Around->getOutermostLoop()->getUniqueExitBlocks(After);
  return After;
}

void enterTakenTask(CallBase &Call, Value *Out, Emitter &B) {
  Function &F = *Call.getFunction();
  AllocaInst *Slot = B.local(F, B.getInt32Ty());
  B.SetInsertPoint(startOfBody(F));
  B.CreateStore(B.getInt32(0), Slot);
  auto End = [&](Instruction *Before) {
    B.SetInsertPoint(Before);
    Value *Mark = B.CreateLoad(B.getInt32Ty(), Slot);
    B.ifNonZero(Before, Mark);
    B.hook(hooks::end_take, Mark);
    B.CreateStore(B.getInt32(0), Slot);
  };

  for (BasicBlock *After : blocksAfterLoop(Call))
    End(&*After->getFirstInsertionPt());
  End(&Call);
  // The call may become an invoke.
  WeakTrackingVH Result(&Call);
  B.afterCall(Call, [&](Instruction *Before) {
    if (isa_and_nonnull<LandingPadInst>(Before->getPrevNode()))
      return;
    Guarded On = B.ifNonZero(Before, Out);
    B.ifNonZero(On.End,
                B.CreateICmpEQ(Result, ConstantInt::get(Result->getType(), 1)));
    B.CreateStore(B.hook(hooks::take_object, B.CreateLoad(B.getPtrTy(), Out)),
                  Slot);
  });
  B.atExits(F, End);
}

} // namespace tasktrail::plugin
