// Instruments what leaves or outlasts a scope without returning through it.

#ifndef TASKTRAIL_PLUGIN_IR_CONTROLFLOW_H
#define TASKTRAIL_PLUGIN_IR_CONTROLFLOW_H

#include "plugin/ir/Emitter.h"

namespace tasktrail::plugin {

/// Reports each longjmp, each return to a setjmp, and each exception that
/// leaves a wrapped callable, and marks the coroutines that start eagerly.
void instrumentControlFlow(llvm::Module &M, Emitter &B);

/// The words that tie a scope to a frame, as __tasktrail_anchor takes them.
struct FrameWords {
  llvm::Value *Canary, *ReturnSlot;
};
/// For a scope that is about to be opened at \p Before, which is behind a test
/// of the switch.
FrameWords prepareAnchor(llvm::Instruction *Before, Emitter &B);

/// \p Spawn is given a task object. If that is a local, has it forgotten as its
/// life ends, since it may have no destructor to do so.
void forgetLocalObjects(llvm::CallBase &Spawn, Emitter &B);

/// Runs each indirect call in \p F as the task that last handed over.
void takeOverIndirectCalls(llvm::Function &F, Emitter &B);

/// Has a job's coroutine fail its job when an exception leaves its body.
void failJobWithCoroutine(llvm::Function &F, llvm::Value *IsJob, Emitter &B);

} // namespace tasktrail::plugin

#endif
