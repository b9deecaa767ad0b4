// Makes a task of each OpenMP parallel region and each OpenMP task.

#ifndef TASKTRAIL_PLUGIN_IR_OPENMP_H
#define TASKTRAIL_PLUGIN_IR_OPENMP_H

#include "plugin/ir/Emitter.h"
#include "plugin/ir/SiteTable.h"
#include "plugin/ir/Tags.h"

namespace tasktrail::plugin {

/// The call by which Clang hands an outlined region to the OpenMP runtime.
struct RegionSite {
  llvm::CallInst *Call;
  bool IsTask;
  unsigned Number;
};

std::vector<RegionSite> findRegions(const Plan &P, llvm::Module &M,
                                    llvm::ArrayRef<TaggedFunction> Functions,
                                    SiteTable &Table);
void instrumentRegion(const RegionSite &Region, SiteTable &Table, Emitter &B);

} // namespace tasktrail::plugin

#endif
