#include "plugin/ir/Tags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tasktrail::plugin {

template <class FunctionOrCall>
static std::optional<unsigned> takeIndex(FunctionOrCall &Holder) {
  constexpr StringLiteral Key = "llvm.assume";
  AttributeList Attributes = Holder.getAttributes();
  if (!Attributes.hasFnAttr(Key))
    return std::nullopt;
  std::optional<unsigned> Index;
  SmallVector<StringRef, 2> UsersOwn;
  for (StringRef Item :
       split(Attributes.getFnAttr(Key).getValueAsString(), ',')) {
    unsigned Number;
    if (Item.starts_with(TagPrefix) &&
        !Item.drop_front(TagPrefix.size()).getAsInteger(10, Number))
      Index = Number;
    else
      UsersOwn.push_back(Item);
  }
  LLVMContext &Context = Holder.getContext();
  Attributes = Attributes.removeFnAttribute(Context, Key);
  if (!UsersOwn.empty())
    Attributes = Attributes.addFnAttribute(Context, Key, join(UsersOwn, ","));
  Holder.setAttributes(Attributes);
  return Index;
}

static RawLocation takeLocation(CallBase &Call) {
  MDNode *Node = Call.getMetadata("srcloc");
  if (!Node)
    return 0;
  // The location stays if the callee has a warning attribute of the user's own,
  // which is reported there.
  Function *Target = Call.getCalledFunction();
  if (!Target || !(Target->hasFnAttribute("dontcall-warn") ||
                   Target->hasFnAttribute("dontcall-error")))
    Call.setMetadata("srcloc", nullptr);
  return mdconst::extract<ConstantInt>(Node->getOperand(0))->getZExtValue();
}

std::vector<TaggedFunction> takeTags(Module &M) {
  for (Function &F : M)
    if (F.getFnAttribute("dontcall-warn").getValueAsString() == WarningText)
      F.removeFnAttr("dontcall-warn");

  std::vector<TaggedFunction> All;
  for (Function &F : M) {
    TaggedFunction Found = {&F, takeIndex(F), {}};
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (std::optional<unsigned> Index = takeIndex(*Call))
          Found.Calls.push_back({Call, {takeLocation(*Call), *Index}});
    if ((Found.Index || !Found.Calls.empty()) &&
        !F.getName().starts_with(ProbePrefix))
      All.push_back(std::move(Found));
  }
  return All;
}

} // namespace tasktrail::plugin
