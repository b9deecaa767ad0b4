// Keeps a coroutine's task current across its suspensions.

#ifndef TASKTRAIL_PLUGIN_IR_COROUTINES_H
#define TASKTRAIL_PLUGIN_IR_COROUTINES_H

#include "plugin/ir/Awaits.h"
#include "plugin/ir/Emitter.h"

namespace tasktrail::plugin {

/// \p F must not have been split yet.
void instrumentCoroutine(llvm::Function &F, const Awaits &Suspensions,
                         SiteTable &Table, Emitter &B);

/// Closes the current job when the coroutine is over. Call this first.
void endJobWithCoroutine(llvm::Function &F, llvm::Value *IsJob, Emitter &B);

/// A coroutine's exits are shared by its first call and its resumptions, so a
/// scope around the former needs a function of its own. This makes one, which
/// takes over the symbol, and returns its call of the coroutine.
llvm::CallBase &wrapCoroutine(llvm::Function &F);

} // namespace tasktrail::plugin

#endif
