// A call or a construction, seen the same way.

#ifndef TASKTRAIL_PLUGIN_AST_CALL_H
#define TASKTRAIL_PLUGIN_AST_CALL_H

#include "clang/AST/ExprCXX.h"

namespace tasktrail::plugin {

struct Call {
  clang::Expr *Whole = nullptr;
  clang::FunctionDecl *Callee = nullptr;
  /// By the callee's parameter, so without an operator's object.
  llvm::ArrayRef<clang::Expr *> Arguments;

  /// Has no callee unless \p Node calls a known function.
  explicit Call(clang::Stmt *Node) {
    using namespace clang;
    if (auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Node)) {
      Whole = Construction;
      Callee = Construction->getConstructor();
      Arguments = {Construction->getArgs(), Construction->getNumArgs()};
    } else if (auto *Plain = dyn_cast_or_null<CallExpr>(Node)) {
      Whole = Plain;
      Callee = Plain->getDirectCallee();
      Arguments = {Plain->getArgs(), Plain->getNumArgs()};
      const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
      if (isa<CXXOperatorCallExpr>(Plain) && Method &&
          !Method->isExplicitObjectMemberFunction())
        Arguments = Arguments.drop_front();
    }
  }

  /// The location that CodeGen labels the call with.
  uint64_t location() const { return Whole->getExprLoc().getRawEncoding(); }
};

/// The temporary that \p Argument binds a reference to, if it is one.
inline clang::Expr *boundTemporary(clang::Expr *Argument) {
  using namespace clang;
  auto SkipConst = [](Expr *E) {
    auto *Cast = dyn_cast<ImplicitCastExpr>(E);
    return Cast && Cast->getCastKind() == CK_NoOp ? Cast->getSubExpr() : E;
  };
  auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(SkipConst(Argument));
  return Temporary ? SkipConst(Temporary->getSubExpr()) : nullptr;
}

} // namespace tasktrail::plugin

#endif
