// The questions that an outline asks of one declaration or expression.

#ifndef TASKTRAIL_PLUGIN_AST_NODES_H
#define TASKTRAIL_PLUGIN_AST_NODES_H

#include "clang/AST/ExprCXX.h"

namespace tasktrail::plugin {

/// Whether a wrapper has this member of a callable too, and passes it on.
bool isPassedOn(const clang::Decl *Member);

/// Whether \p F takes memory from the heap, as `operator new` and malloc do.
bool isAllocator(const clang::FunctionDecl *F);

/// The value of an integer constant that follows from types alone.
std::optional<uint64_t> constantValue(const clang::Expr *E,
                                      const clang::ASTContext &Ctx);

/// The type of the array or object that \p Address points to the start of, if
/// the expression shows it.
clang::QualType storageAt(const clang::Expr *Address);

/// Whether \p Argument is built right in its parameter. A wrapper would have to
/// move it there, and the program could tell.
bool isBuiltInPlace(const clang::Expr *Argument);

} // namespace tasktrail::plugin

#endif
