// Takes expressions apart, in the same way inside and outside templates.

#ifndef TASKTRAIL_SCAN_EXPRESSIONS_H
#define TASKTRAIL_SCAN_EXPRESSIONS_H

#include "clang/AST/Expr.h"

namespace tasktrail::scan {

/// `Base.Name`, whether or not it is resolved. Base is null for `this`.
struct Access {
  const clang::Expr *Base = nullptr;
  std::string Name;
  bool IsArrow = false;
  const clang::NamedDecl *Member = nullptr;
};

/// Of a call, a construction or a braced list.
llvm::ArrayRef<const clang::Expr *> argumentsOf(const clang::Expr *E);
/// The function called, or the first of the overloads that it may be.
const clang::NamedDecl *calleeOf(const clang::CallExpr *Call);
bool calls(const clang::Expr *E, std::initializer_list<llvm::StringRef> Names);
/// Looks through what passes a value on unchanged: casts, copies and moves.
const clang::Expr *bare(const clang::Expr *E);
std::optional<Access> accessOf(const clang::Expr *E);
/// The two sides of `X[Y]`, built in or overloaded.
std::pair<const clang::Expr *, const clang::Expr *>
subscriptOf(const clang::Expr *E);
/// The X of `*X`, `&X`, `X->` or `X[Y]`, or the `X.f` of `X.f()`; else null.
const clang::Expr *operandOf(const clang::Expr *E);
const clang::VarDecl *variableOf(const clang::Expr *E);

} // namespace tasktrail::scan

#endif
