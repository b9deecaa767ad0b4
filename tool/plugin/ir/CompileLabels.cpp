// Only presets have these keys, and only for C functions whose arguments are
// scalars, so an argument's position is its operand's. A function of the same
// name with other types is left without the label.

#include "plugin/ir/CompileLabels.h"

using namespace llvm;

namespace tasktrail::plugin {

static Value *operandFor(const rules::Value &V, CallBase &Call, Type *Wanted) {
  Value *Operand = unsigned(V.Index) < Call.arg_size()
                       ? Call.getArgOperand(V.Index)
                       : nullptr;
  return Operand && Operand->getType() == Wanted ? Operand : nullptr;
}

Value *labelledOperand(const rules::Rule &R, CallBase &Call) {
  return R.LabelOf ? operandFor(*R.LabelOf, Call,
                                PointerType::getUnqual(Call.getContext()))
                   : nullptr;
}

void labelMadeObject(const rules::Rule &R, CallBase &Call, Emitter &B,
                     function_ref<Value *()> ReadLabel) {
  if (!R.LabelsResult || !Call.getType()->isPointerTy())
    return;
  SmallVector<Value *, 4> Texts = {&Call};
  for (auto [Index, V] : enumerate(R.LabelTexts)) {
    Texts.push_back(operandFor(
        V, Call, Index ? static_cast<Type *>(B.getPtrTy()) : B.getInt32Ty()));
    if (!Texts.back())
      return;
  }

  // The arguments of a call that failed may not be safe to read.
  Guarded On = B.ifOn(afterReturn(Call));
  B.ifNonZero(On.End, &Call);
  if (R.LabelTexts.empty())
    B.hook(hooks::label_object, {&Call, ReadLabel()});
  else
    B.hook(hooks::label_object_texts, Texts);
}

} // namespace tasktrail::plugin
