// Gives an assignment a call to stand for it: `v = x` becomes
// `(marker(), v) = x`. The IR side puts the hook there, and removes the call.

#ifndef TASKTRAIL_PLUGIN_AST_MARKERS_H
#define TASKTRAIL_PLUGIN_AST_MARKERS_H

#include "plugin/ast/Synthesizer.h"

namespace tasktrail::plugin {

clang::FunctionDecl *declareMarker(Synthesizer &Make, unsigned Number);

/// In a constant expression, only an assignment that is written as `u.member =`
/// makes that the union's active member. So such a one must not be marked.
bool mayActivateMember(const clang::Expr *Assignment, const clang::Decl *Owner);

/// \p Assignment is an operator, or a call of a method such as `store`.
void markAssignment(clang::Expr *Assignment, clang::FunctionDecl *Marker);

} // namespace tasktrail::plugin

#endif
