// Tells the adds that may lead to another add from those that cannot.

#ifndef TASKTRAIL_PLUGIN_IR_FORWARDING_H
#define TASKTRAIL_PLUGIN_IR_FORWARDING_H

#include "plugin/ir/Tags.h"
#include "llvm/ADT/DenseSet.h"

namespace tasktrail::plugin {

class Forwarding {
public:
  Forwarding(const Plan &P, llvm::ArrayRef<TaggedFunction> Functions);

  /// False only if all that the call can run is in this module or the standard
  /// library, and has no add in it.
  bool mayReachAdd(const llvm::CallBase &Call);

private:
  bool search(const llvm::Function *Start) const;

  llvm::DenseSet<const llvm::Function *> Adders;
  llvm::DenseMap<const llvm::Function *, bool> Answers;
};

} // namespace tasktrail::plugin

#endif
