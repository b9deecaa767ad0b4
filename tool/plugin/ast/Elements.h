// Reads the keys of a table, or of a map's initializer list, at compile time.

#ifndef TASKTRAIL_PLUGIN_AST_ELEMENTS_H
#define TASKTRAIL_PLUGIN_AST_ELEMENTS_H

#include "plugin/ast/Callees.h"

namespace tasktrail::plugin {

/// The initializer of a static variable or of a field, or else null.
const clang::Expr *initializerOf(const clang::ValueDecl *D);

/// Lists each element of that in the plan, as an add or as skipped.
void listElements(const clang::ValueDecl *D, const rules::StoreMatch &M,
                  CalleeTable &Callees);

} // namespace tasktrail::plugin

#endif
