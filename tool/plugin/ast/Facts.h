// Notes what the IR side needs to know about one call.

#ifndef TASKTRAIL_PLUGIN_AST_FACTS_H
#define TASKTRAIL_PLUGIN_AST_FACTS_H

#include "plugin/ast/Call.h"
#include "plugin/ast/Callees.h"

namespace tasktrail::plugin {

/// The function that code in \p Owner is reported in: lambdas have no name, and
/// every instantiation has its template's.
std::string functionName(const clang::Decl *Owner);

/// Adds the facts of \p Site, written in \p Owner, to the plan. Returns the
/// rules by which its callables are to be wrapped.
llvm::SmallVector<rules::Match, 1>
noteCall(const Call &Site, const clang::Decl *Owner, CalleeTable &Callees);

} // namespace tasktrail::plugin

#endif
