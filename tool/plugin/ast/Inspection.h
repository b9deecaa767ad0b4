// Looks in a callee's template for what a wrapped callable would break.

#ifndef TASKTRAIL_PLUGIN_AST_INSPECTION_H
#define TASKTRAIL_PLUGIN_AST_INSPECTION_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace tasktrail::plugin {

/// Why parameter \p Index of \p Callee must not be given a wrapper, or nothing.
/// \p IsLValue says that the argument outlives the call, as a wrapper does not.
llvm::StringRef findInspection(const clang::FunctionDecl *Callee,
                               unsigned Index, bool IsLValue);

} // namespace tasktrail::plugin

#endif
