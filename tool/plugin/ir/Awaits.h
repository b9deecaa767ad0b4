// Finds each place where a coroutine may suspend, and lists it in the table.

#ifndef TASKTRAIL_PLUGIN_IR_AWAITS_H
#define TASKTRAIL_PLUGIN_IR_AWAITS_H

#include "plugin/ir/SiteTable.h"
#include "plugin/ir/Tags.h"
#include "llvm/ADT/DenseMap.h"

namespace tasktrail::plugin {

struct Await {
  /// In the table. A library's header has no sites.
  std::optional<unsigned> Number;
  /// 0 if it is not known.
  uint64_t AwaiterSize = 0;
  bool IsInitial = false;
};

/// By the suspension's coro.save. A final suspension is not among them.
using Awaits = llvm::DenseMap<const llvm::CallBase *, Await>;

Awaits findAwaits(const Plan &P, llvm::Module &M,
                  llvm::ArrayRef<TaggedFunction> Functions, SiteTable &Table);

/// The coro.await.suspend that follows a coro.save, or null. Its operands are
/// the awaiter, the frame and the function that wraps await_suspend.
llvm::CallBase *awaitAfter(llvm::CallBase &Save);
bool isFinalSuspension(const llvm::CallBase &Save);

} // namespace tasktrail::plugin

#endif
