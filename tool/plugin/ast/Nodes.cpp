#include "plugin/ast/Nodes.h"
#include "plugin/ast/Obstacle.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace tasktrail::plugin {

bool isPassedOn(const Decl *Member) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Member))
    return Constructor->isCopyOrMoveConstructor();
  const auto *Method = dyn_cast<CXXMethodDecl>(Member);
  return Method && (isa<CXXDestructorDecl, CXXConversionDecl>(Method) ||
                    Method->getOverloadedOperator() == OO_Call ||
                    Method->isCopyAssignmentOperator() ||
                    Method->isMoveAssignmentOperator());
}

bool isAllocator(const FunctionDecl *F) {
  return F->getBuiltinID() == Builtin::BI__builtin_operator_new ||
         F->hasAttr<RestrictAttr>() ||
         (F->isReplaceableGlobalAllocationFunction() &&
          F->getReturnType()->isPointerType());
}

/// Whether \p Node reads no object. A call of a constexpr lambda could be
/// folded too, but the same call through its wrapper could not.
static bool readsNoObject(const Stmt *Node) {
  SmallVector<const Stmt *, 8> Work = {Node};
  while (!Work.empty()) {
    Node = Work.pop_back_val();
    if (!Node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node))
      continue;
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (isa<CXXThisExpr, LambdaExpr>(Node) ||
        (Variable &&
         !Variable->isUsableInConstantExpressions(Variable->getASTContext())))
      return false;
    llvm::append_range(Work, Node->children());
  }
  return true;
}

std::optional<uint64_t> constantValue(const Expr *E, const ASTContext &Ctx) {
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || E->getType().isNull() ||
      !E->getType()->isIntegralOrEnumerationType() || !readsNoObject(E) ||
      !E->EvaluateAsInt(Result, Ctx))
    return std::nullopt;
  return Result.Val.getInt().getLimitedValue();
}

QualType storageAt(const Expr *Address) {
  Address = Address->IgnoreParenCasts();
  if (Address->getType()->isConstantArrayType())
    return Address->getType();
  const auto *Operator = dyn_cast<UnaryOperator>(Address);
  if (Operator && Operator->getOpcode() == UO_AddrOf &&
      isa<MemberExpr, DeclRefExpr>(Operator->getSubExpr()->IgnoreParens()))
    return Operator->getSubExpr()->getType();
  return {};
}

bool isBuiltInPlace(const Expr *Argument) {
  if (!Argument->isPRValue() ||
      !movesVisibly(Argument->getType()->getAsCXXRecordDecl()))
    return false;
  // A copy or a conversion that is not written out happens inside the wrapper.
  const auto *Built = dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
  return !Built || isa<CXXTemporaryObjectExpr>(Built) || Built->isElidable();
}

} // namespace tasktrail::plugin
