// Finds the code that tells a callable from its wrapper while the program runs.
//
// Such code makes the same choices for both types, so their outlines are equal.

#ifndef TASKTRAIL_PLUGIN_AST_IDENTITY_H
#define TASKTRAIL_PLUGIN_AST_IDENTITY_H

#include "plugin/ast/Dependence.h"
#include "plugin/ast/Obstacle.h"

namespace tasktrail::plugin {

/// Whether \p Node itself uses the identity of a type that \p Depends on the
/// callable's.
Verdict findUseOfIdentity(const clang::Stmt *Node, Dependence &Depends);

/// Whether an argument in a call of the callable would mean something else if a
/// wrapper passed it on.
Verdict findUnforwardable(const clang::Expr *Argument);

} // namespace tasktrail::plugin

#endif
