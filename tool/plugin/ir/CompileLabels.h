// Carries a label from the call that is given a source to the one that compiles
// it, by way of the object that the library makes in between.

#ifndef TASKTRAIL_PLUGIN_IR_COMPILELABELS_H
#define TASKTRAIL_PLUGIN_IR_COMPILELABELS_H

#include "plugin/ir/Emitter.h"
#include "rules/Rules.h"

namespace tasktrail::plugin {

/// The object that the rule's `label-of` names, or null.
llvm::Value *labelledOperand(const rules::Rule &R, llvm::CallBase &Call);

/// Labels the object that the call returns, if its rule says to. ReadLabel
/// emits the rule's values, and returns their handle.
void labelMadeObject(const rules::Rule &R, llvm::CallBase &Call, Emitter &B,
                     llvm::function_ref<llvm::Value *()> ReadLabel);

} // namespace tasktrail::plugin

#endif
