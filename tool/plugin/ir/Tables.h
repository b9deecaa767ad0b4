// Records the elements of static tables, when their object is loaded.

#ifndef TASKTRAIL_PLUGIN_IR_TABLES_H
#define TASKTRAIL_PLUGIN_IR_TABLES_H

#include "plugin/Plan.h"
#include "plugin/ir/Emitter.h"
#include "plugin/ir/SiteTable.h"

namespace tasktrail::plugin {

/// Elements that one constructor records.
struct ElementGroup {
  std::string Symbol;
  /// They are in a header, so other objects may have the same constructor.
  bool IsShared = false;
  std::vector<unsigned> Sites;
};

/// Puts the plan's listed adds in the site table.
std::vector<ElementGroup> findElements(const Plan &P, const llvm::Module &M,
                                       SiteTable &Table);

void instrumentElements(const ElementGroup &Group, SiteTable &Table,
                        Emitter &B);

} // namespace tasktrail::plugin

#endif
