// Tells a fault in a user's rule from a value that suits only some overloads.

#ifndef TASKTRAIL_PLUGIN_AST_RULECHECK_H
#define TASKTRAIL_PLUGIN_AST_RULECHECK_H

#include "plugin/ast/Callees.h"
#include "plugin/ast/Probe.h"

namespace tasktrail::plugin {

/// Reports the value that \p Problem is about, if it can fit no overload or
/// instantiation of \p F. \p HasBody says whether this file emits that.
void checkRule(const clang::FunctionDecl *F, bool HasBody,
               const rules::Match &M, const ProbeTask &Task,
               const Misfit &Problem, Synthesizer &Make, CalleeTable &Callees);

} // namespace tasktrail::plugin

#endif
