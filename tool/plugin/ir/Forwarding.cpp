#include "plugin/ir/Forwarding.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tasktrail::plugin {

Forwarding::Forwarding(const Plan &P, ArrayRef<TaggedFunction> Functions) {
  for (const TaggedFunction &In : Functions)
    for (const TaggedCall &Tagged : In.Calls) {
      for (const AppliedRule &Use : P.Callees[Tagged.Key.second].Applied)
        if (Use.Plays == rules::Role::Add)
          Adders.insert(In.F);
      if (auto Known = P.Facts.find(Tagged.Key);
          Known != P.Facts.end() && !Known->second.OnMaps.empty())
        Adders.insert(In.F);
    }
}

static bool isStandard(const Function &F) {
  static constexpr StringLiteral Prefixes[] = {
      "_ZSt", "_ZNSt", "_ZNKSt", "_ZNSa", "_Zn", "_Zd", "__cxa_"};
  return F.isIntrinsic() ||
         is_contained({"memchr", "memcmp", "strcmp", "strlen"}, F.getName()) ||
         any_of(Prefixes, [&](StringRef Prefix) {
           return F.getName().starts_with(Prefix);
         });
}

bool Forwarding::search(const Function *Start) const {
  constexpr size_t MostFunctions = 1000;
  SetVector<const Function *> Reached;
  Reached.insert(Start);
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const Function *F = Reached[Next];
    if (Next == MostFunctions || Adders.contains(F) || F->isInterposable() ||
        (F->isDeclaration() && !isStandard(*F)))
      return true;
    for (const Instruction &I : instructions(F)) {
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->getCalledFunction() && !Call->isInlineAsm())
        return true;
      // A function whose address is taken may be called back.
      for (const Value *Operand : I.operands())
        if (const auto *Named = dyn_cast<Function>(Operand))
          Reached.insert(Named);
    }
  }
  return false;
}

bool Forwarding::mayReachAdd(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return true;
  auto [Answer, IsNew] = Answers.try_emplace(Callee);
  if (IsNew)
    Answer->second = search(Callee);
  return Answer->second;
}

} // namespace tasktrail::plugin
