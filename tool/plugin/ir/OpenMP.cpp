// The token travels with the region's own data: as one more shared variable of
// a parallel region, or at the end of a task's private block.

#include "plugin/ir/OpenMP.h"
#include "tasktrail/detail/abi.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tasktrail::plugin {

// __kmpc_fork_call(location, count, outlined, shared...)
constexpr unsigned ForkCount = 1, ForkBody = 2;
// __kmpc_omp_task_alloc(location, thread, flags, size, shared size, entry)
constexpr unsigned TaskSize = 3, TaskEntry = 5;

static Function *bodyOf(const CallInst &Call, bool IsTask) {
  return dyn_cast<Function>(Call.getArgOperand(IsTask ? TaskEntry : ForkBody));
}

/// What is handed over is the outlined function, or an adapter that calls it.
static const Callee *
findRegion(const Function &Body,
           const DenseMap<const Value *, const Callee *> &Regions) {
  const Callee *Region = Regions.lookup(&Body);
  for (const Instruction &I : instructions(Body))
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && !Region)
      Region = Regions.lookup(Call->getCalledOperand());
  return Region;
}

std::vector<RegionSite> findRegions(const Plan &P, Module &M,
                                    ArrayRef<TaggedFunction> Functions,
                                    SiteTable &Table) {
  DenseMap<const Value *, const Callee *> Regions;
  for (const TaggedFunction &Tagged : Functions)
    if (Tagged.Index && P.Callees[*Tagged.Index].IsRegion)
      Regions[Tagged.F] = &P.Callees[*Tagged.Index];

  std::vector<RegionSite> Found;
  for (StringRef Name :
       {"__kmpc_fork_call", "__kmpc_fork_teams", "__kmpc_omp_task_alloc"}) {
    Function *Entry = M.getFunction(Name);
    bool IsTask = Name.ends_with("alloc");
    if (!Entry)
      continue;
    for (User *Use : Entry->users()) {
      auto *Call = dyn_cast<CallInst>(Use);
      const Function *Body = Call ? bodyOf(*Call, IsTask) : nullptr;
      const Callee *Region = Body ? findRegion(*Body, Regions) : nullptr;
      if (!Region ||
          !isa<ConstantInt>(Call->getArgOperand(IsTask ? TaskSize : ForkCount)))
        continue;
      Position Where = P.Locate(Region->Definition);
      Found.push_back(
          {Call, IsTask,
           Table.add({SiteKind::Spawn, DuplicatePolicy::Both, 0, Where.Line,
                      Where.Column, IsTask ? "omp task" : "omp parallel",
                      Where.File, Region->Name, Where.Macro, "",
                      std::nullopt})});
    }
  }
  return Found;
}

static void spawnInto(Value *Slot, Instruction *Before, Constant *Site,
                      Emitter &B) {
  Guarded On = B.ifOn(Before);
  Value *Task = On.result(B.hook(hooks::spawn, {Site, B.getInt32(0)}));
  B.SetInsertPoint(Before);
  B.CreateStore(Task, Slot);
}

static void runAsTask(Function &F, Value *Base, uint64_t Offset, Emitter &B) {
  Guarded On = B.ifOn(startOfBody(F));
  Value *Slot = B.CreateConstGEP1_64(B.getInt8Ty(), Base, Offset);
  B.leaveAtExits(
      F, On.result(B.hook(hooks::enter, B.CreateLoad(B.tokenType(), Slot))));
}

static void instrumentTask(CallInst &Allocation, Constant *Site, Emitter &B) {
  auto *Size = cast<ConstantInt>(Allocation.getArgOperand(TaskSize));
  uint64_t Offset = alignTo(Size->getZExtValue(), 8);
  Allocation.setArgOperand(
      TaskSize,
      ConstantInt::get(Size->getType(), Offset + sizeof(tasktrail_token)));
  Instruction *Next = Allocation.getNextNode();
  B.SetInsertPoint(Next);
  spawnInto(B.CreateConstGEP1_64(B.getInt8Ty(), &Allocation, Offset), Next,
            Site, B);
  Function &Entry = *bodyOf(Allocation, /*IsTask=*/true);
  runAsTask(Entry, Entry.getArg(1), Offset, B);
}

static void instrumentParallel(CallInst &Fork, Constant *Site, Emitter &B) {
  Function &Outlined = *bodyOf(Fork, /*IsTask=*/false);
  SmallVector<Type *, 8> Types(Outlined.getFunctionType()->params());
  Types.push_back(B.getPtrTy());
  Function *Body = Function::createWithDefaultAttr(
      FunctionType::get(B.getVoidTy(), Types, false),
      GlobalValue::InternalLinkage, 0, Outlined.getName() + ".task", &B.M);
  Body->setDoesNotThrow();
  SmallVector<Value *, 8> Arguments(make_pointer_range(Body->args()));
  Value *Passed = Arguments.pop_back_val();
  IRBuilder<> Inside(BasicBlock::Create(B.getContext(), "", Body));
  Inside.CreateCall(&Outlined, Arguments);
  Inside.CreateRetVoid();
  runAsTask(*Body, Passed, 0, B);

  Value *Slot = B.local(*Fork.getFunction(), B.tokenType());
  spawnInto(Slot, &Fork, Site, B);
  SmallVector<Value *, 8> Operands(Fork.args());
  Operands[ForkCount] = B.CreateAdd(Operands[ForkCount], B.getInt32(1));
  Operands[ForkBody] = Body;
  Operands.push_back(Slot);
  B.CreateCall(Fork.getFunctionType(), Fork.getCalledOperand(), Operands);
  Fork.eraseFromParent();
}

void instrumentRegion(const RegionSite &Region, SiteTable &Table, Emitter &B) {
  (Region.IsTask ? instrumentTask : instrumentParallel)(
      *Region.Call, Table.site(Region.Number), B);
}

} // namespace tasktrail::plugin
