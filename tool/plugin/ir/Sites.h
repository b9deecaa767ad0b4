// Decides which calls and bodies get which hooks, and lists them in the table.

#ifndef TASKTRAIL_PLUGIN_IR_SITES_H
#define TASKTRAIL_PLUGIN_IR_SITES_H

#include "plugin/ir/Probes.h"
#include "plugin/ir/SiteTable.h"
#include "plugin/ir/Tags.h"
#include "llvm/IR/ValueHandle.h"

namespace tasktrail::plugin {

/// One hook to insert.
struct Site {
  const AppliedRule *Use;
  llvm::Function *Parent;
  /// Null for a hook in the parent's body. It follows a call that is replaced.
  llvm::WeakTrackingVH Call;
  const Probe *Reader = nullptr;
  /// Says whether the rule's `when` and `unless` hold.
  const Probe *Condition = nullptr;
  unsigned Number = 0;
  uint16_t Flags = 0;
  bool IsNewlyFilled = false;
  /// For a wait: the callee, since one rule names many.
  llvm::StringRef Waits = "";

  // For a `coroutine` spawn, whose scope is around another call.
  llvm::WeakTrackingVH Creator = nullptr;
  std::optional<llvm::StringRef> ConstantStage = std::nullopt;
};

/// For code that the AST side did not walk.
std::string nameFromSymbol(const llvm::Function &F);

/// Returns the sites that are not skipped: a function's calls, then its body.
std::vector<Site> findSites(const Plan &P,
                            llvm::ArrayRef<TaggedFunction> Functions,
                            const Probes &Readers, SiteTable &Table);

} // namespace tasktrail::plugin

#endif
