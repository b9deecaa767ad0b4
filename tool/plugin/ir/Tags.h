// Reads and removes the labels that the AST side had CodeGen leave in the IR.

#ifndef TASKTRAIL_PLUGIN_IR_TAGS_H
#define TASKTRAIL_PLUGIN_IR_TAGS_H

#include "plugin/Plan.h"
#include "llvm/IR/InstrTypes.h"

namespace tasktrail::plugin {

struct TaggedCall {
  llvm::CallBase *Call;
  /// The location is 0 for a call that the compiler made up, as in a thunk.
  CallKey Key;
};

struct TaggedFunction {
  llvm::Function *F;
  /// The function's own index among the callees, if it is one.
  std::optional<unsigned> Index;
  std::vector<TaggedCall> Calls;
};

/// The functions that are tagged or have a tagged call, in the module's order.
std::vector<TaggedFunction> takeTags(llvm::Module &M);

} // namespace tasktrail::plugin

#endif
