// Runs the code that handles a completion queue's tag as the tag's task.

#ifndef TASKTRAIL_PLUGIN_IR_TAKES_H
#define TASKTRAIL_PLUGIN_IR_TAKES_H

#include "plugin/ir/Emitter.h"

namespace tasktrail::plugin {

/// \p Call returns 1 if it has stored a tag at \p Out, which is null while
/// nothing is recorded.
void enterTakenTask(llvm::CallBase &Call, llvm::Value *Out, Emitter &B);

} // namespace tasktrail::plugin

#endif
