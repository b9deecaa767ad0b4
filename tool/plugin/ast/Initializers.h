// Reads text, fields and elements from expressions as they are written. Clang's
// own evaluation would stop at the first std::string or std::function.

#ifndef TASKTRAIL_PLUGIN_AST_INITIALIZERS_H
#define TASKTRAIL_PLUGIN_AST_INITIALIZERS_H

#include "rules/Rules.h"
#include "clang/AST/Expr.h"

namespace tasktrail::plugin {

/// What \p F returns, if it does nothing else, as `name()` functions do.
const clang::Expr *soleResult(const clang::FunctionDecl *F);

/// The expression that \p E only passes on or converts.
const clang::Expr *origin(const clang::Expr *E);

/// A literal that is converted to a string counts as a constant.
std::optional<std::string> constantText(const clang::Expr *E,
                                        clang::ASTContext &Ctx);

/// \p E as a \p To, if both are integers or enums; otherwise \p E.
const clang::Expr *convertInteger(const clang::Expr *E, clang::QualType To,
                                  clang::ASTContext &Ctx);

/// Whether \p E is zero, null or empty, or is made of such values.
bool isBlank(const clang::Expr *E, clang::ASTContext &Ctx);

/// The constructor's parameter that \p Initializer only passes on, or null.
const clang::ParmVarDecl *
storedParameter(const clang::CXXCtorInitializer *Initializer);

/// Which static variables may stand for their initializers.
enum class Variables { Constant, All };

/// What gives its value to the field that \p Steps lead to from \p E; or null.
const clang::Expr *fieldOf(const clang::Expr *E,
                           llvm::ArrayRef<rules::Value::Step> Steps,
                           Variables Trusted);

/// The elements of the array or container \p E, if they are written out.
std::optional<std::vector<const clang::Expr *>>
elementsOf(const clang::Expr *E);

} // namespace tasktrail::plugin

#endif
