// The AST side tags every await_suspend. Clang calls that in a function of its
// own for each suspension, and gives the call the location of the co_await.

#include "plugin/ir/Awaits.h"
#include "plugin/ir/Sites.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace tasktrail::plugin {

CallBase *awaitAfter(CallBase &Save) {
  for (Instruction *Next = &Save; (Next = Next->getNextNode());)
    if (auto *Call = dyn_cast<CallBase>(Next))
      if (is_contained({Intrinsic::coro_await_suspend_void,
                        Intrinsic::coro_await_suspend_bool,
                        Intrinsic::coro_await_suspend_handle},
                       Call->getIntrinsicID()))
        return Call;
  return nullptr;
}

bool isFinalSuspension(const CallBase &Save) {
  return any_of(Save.users(), [](const User *Use) {
    const auto *Call = dyn_cast<CallBase>(Use);
    return Call && Call->getIntrinsicID() == Intrinsic::coro_suspend &&
           cast<Constant>(Call->getArgOperand(1))->isOneValue();
  });
}

static void describe(const Plan &P, const Function &In,
                     const TaggedCall &Suspend, SiteTable &Table,
                     Await &Found) {
  // Clang states the size of the object that `this` points to.
  Found.AwaiterSize =
      std::max(Suspend.Call->getParamDereferenceableBytes(0),
               Suspend.Call->getParamDereferenceableOrNullBytes(0));
  Position Where = P.Locate(Suspend.Key.first);
  if (!Suspend.Key.first || Where.InSystemHeader)
    return;
  auto Facts = P.Facts.find(Suspend.Key);
  std::string Function =
      Facts == P.Facts.end() ? nameFromSymbol(In) : Facts->second.Function;
  Found.Number =
      Table.add({SiteKind::Await, DuplicatePolicy::Both, 0, Where.Line,
                 Where.Column, Found.IsInitial ? "initial_suspend" : "co_await",
                 Where.File, Function, Where.Macro, "", std::nullopt});
}

Awaits findAwaits(const Plan &P, Module &M, ArrayRef<TaggedFunction> Functions,
                  SiteTable &Table) {
  DenseMap<const Value *, const TaggedCall *> ByWrapper;
  for (const TaggedFunction &In : Functions)
    for (const TaggedCall &Tagged : In.Calls)
      if (StringRef(P.Callees[Tagged.Key.second].Name).ends_with(AwaitSuspend))
        ByWrapper[In.F] = &Tagged;

  Awaits All;
  for (Function &F : M) {
    if (!F.isPresplitCoroutine())
      continue;
    bool IsInitial = true;
    for (Instruction &I : instructions(F)) {
      auto *Save = dyn_cast<CallBase>(&I);
      if (!Save || Save->getIntrinsicID() != Intrinsic::coro_save ||
          isFinalSuspension(*Save))
        continue;
      Await &Found = All[Save];
      Found.IsInitial = std::exchange(IsInitial, false);
      if (const CallBase *Call = awaitAfter(*Save))
        if (const TaggedCall *Suspend =
                ByWrapper.lookup(Call->getArgOperand(2)->stripPointerCasts()))
          describe(P, F, *Suspend, Table, Found);
    }
  }
  return All;
}

} // namespace tasktrail::plugin
