// A probe's body moves to a new function that has no ABI attributes. So a
// struct that the callee would get a copy of is read, or changed, where it is.

#include "plugin/ir/Probes.h"
#include "plugin/ir/Calls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace tasktrail::plugin {

static SmallVector<CallBase *, 4> callsOf(StringRef Name, Function &F) {
  return callsIn(F, [&](CallBase &Each) {
    return isa<CallInst>(Each) && Each.getCalledOperand()->getName() == Name;
  });
}

static void promoteLocals(Function &F) {
  SmallVector<AllocaInst *, 8> Locals;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && isAllocaPromotable(Local))
      Locals.push_back(Local);
  DominatorTree Dominators(F);
  PromoteMemToReg(Locals, Dominators);
}

/// Fills in Marked and Changed. Returns the stores that spill the latter.
static SmallVector<StoreInst *, 2> readMarks(Function &Old, Probe &Result) {
  SmallVector<StoreInst *, 2> Spills;
  for (CallBase *Mark : callsOf(ProbeOperandName, Old)) {
    Value *Marked = Mark->getArgOperand(0)->stripPointerCasts();
    Mark->eraseFromParent();
    auto *Direct = dyn_cast<Argument>(Marked);
    Result.Marked.push_back(Direct ? std::optional(Direct->getArgNo())
                                   : std::nullopt);
    for (Instruction &I : Old.getEntryBlock()) {
      auto *Store = dyn_cast<StoreInst>(&I);
      auto *Piece =
          Store ? dyn_cast<Argument>(Store->getValueOperand()) : nullptr;
      if (!Direct && Piece &&
          getUnderlyingObject(Store->getPointerOperand()) == Marked) {
        Spills.push_back(Store);
        Result.Changed.push_back(Piece->getArgNo());
      }
    }
  }
  return Spills;
}

static Probe finish(Function &Old) {
  promoteLocals(Old);
  Probe Result;
  SmallVector<StoreInst *, 2> Spills = readMarks(Old, Result);
  SmallVector<CallBase *, 4> Ends = callsOf(ProbeEndName, Old);
  if (Ends.size() != 1)
    return {};
  CallBase *End = Ends.front();
  Result.GivesName = !isa<Constant>(End->getArgOperand(Probe::Name));

  IRBuilder<> B(End);
  SmallVector<Value *, 4> Outputs(End->args());
  for (StoreInst *Spill : Spills)
    Outputs.push_back(B.CreateAlignedLoad(Spill->getValueOperand()->getType(),
                                          Spill->getPointerOperand(),
                                          Spill->getAlign()));
  SmallVector<Type *, 4> Types;
  for (Value *Output : Outputs)
    Types.push_back(Output->getType());
  StructType *ResultType = StructType::get(Old.getContext(), Types);
  Value *Packed = PoisonValue::get(ResultType);
  for (auto [Index, Output] : enumerate(Outputs))
    Packed = B.CreateInsertValue(Packed, Output, Index);

  BasicBlock *Last = End->getParent();
  changeToUnreachable(End);
  Last->getTerminator()->eraseFromParent();
  ReturnInst::Create(Old.getContext(), Packed, Last);

  Function *New = Function::Create(
      FunctionType::get(ResultType, Old.getFunctionType()->params(), false),
      GlobalValue::InternalLinkage, "", Old.getParent());
  New->takeName(&Old);
  New->addFnAttrs(
      AttrBuilder(Old.getContext(), Old.getAttributes().getFnAttrs()));
  New->setDoesNotThrow();
  if (Old.hasPersonalityFn())
    New->setPersonalityFn(Old.getPersonalityFn());
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args()))
    From.replaceAllUsesWith(&To);
  EliminateUnreachableBlocks(*New);
  // It has kept the probe out of Clang's coverage. From here on it would only
  // stop the probe's callees from being inlined.
  New->removeFnAttr(Attribute::NoProfile);
  // All but the two loads of a name are kept out of the user's function.
  if (!Result.GivesName || !Result.Marked.empty())
    New->addFnAttr(Attribute::NoInline);
  Result.Body = New;
  return Result;
}

/// A thread_local is reached through a wrapper, whose first call on a thread
/// runs the initializers of its whole file. This does just what comes after.
static void bypassWrapper(CallBase &Call) {
  Function *Wrapper = Call.getCalledFunction();
  if (!Wrapper || !Wrapper->getName().starts_with("_ZTW") || Wrapper->empty())
    return;
  auto *Return = dyn_cast<ReturnInst>(Wrapper->back().getTerminator());
  if (!Return)
    return;
  // The address, and for a reference a load from it.
  auto *Load = dyn_cast<LoadInst>(Return->getReturnValue());
  Value *Own = Load ? Load->getPointerOperand() : Return->getReturnValue();
  if (auto *Lookup = dyn_cast<CallInst>(Own))
    Own = Lookup->getArgOperand(0);
  IRBuilder<> B(&Call);
  Value *Address = B.CreateThreadLocalAddress(Own);
  Call.replaceAllUsesWith(Load ? B.CreateLoad(B.getPtrTy(), Address) : Address);
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  (Invoke ? changeToCall(Invoke) : &Call)->eraseFromParent();
}

/// A reference that only probes make is weak, so that it neither fails the link
/// nor takes another member from an archive.
static void weakenReference(GlobalValue &Global) {
  if (!Global.isDeclaration() || Global.isThreadLocal() ||
      !all_of(Global.users(), [](const User *Each) {
        const auto *I = dyn_cast<Instruction>(Each);
        return I && I->getFunction()->getName().starts_with(ProbePrefix);
      }))
    return;
  Global.setLinkage(GlobalValue::ExternalWeakLinkage);
  Global.setDSOLocal(false);
}

static void resolveGlobals(Module &M) {
  Function *Marker = M.getFunction(ProbeGlobalName);
  if (!Marker)
    return;
  for (User *Each : make_early_inc_range(Marker->users())) {
    auto *Mark = cast<CallInst>(Each);
    Value *Address = Mark->getArgOperand(0);
    Mark->replaceAllUsesWith(Address);
    Mark->eraseFromParent();
    if (auto *Global = dyn_cast<GlobalValue>(Address))
      weakenReference(*Global);
    else if (auto *Call = dyn_cast<CallBase>(Address))
      bypassWrapper(*Call);
  }
}

Probes::Probes(Module &M) : M(M) {
  resolveGlobals(M);
  SmallVector<Function *, 8> Made;
  for (Function &F : M)
    if (F.getName().starts_with(ProbePrefix))
      Made.push_back(&F);
  for (Function *Old : Made) {
    if (Probe Finished = finish(*Old); Finished.Body)
      ByName[Finished.Body->getName()] = Finished;
    Old->replaceAllUsesWith(PoisonValue::get(Old->getType()));
    Old->eraseFromParent();
  }
}

const Probe *Probes::find(ArrayRef<std::string> Names,
                          const FunctionType *Type) const {
  for (const std::string &Name : Names)
    if (auto Found = ByName.find(Name); Found != ByName.end())
      if (Found->second.Body->getFunctionType()->params().drop_back(
              ProbeExtraParameters) == Type->params())
        return &Found->second;
  return nullptr;
}

void Probes::eraseUnused() {
  for (auto &Entry : ByName)
    if (Entry.second.Body->use_empty())
      Entry.second.Body->eraseFromParent();
  ByName.clear();
  for (StringRef Name : {ProbeEndName, ProbeOperandName, ProbeGlobalName})
    if (Function *Marker = M.getFunction(Name); Marker && Marker->use_empty())
      Marker->eraseFromParent();
}

} // namespace tasktrail::plugin
