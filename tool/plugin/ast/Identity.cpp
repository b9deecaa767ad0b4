// A type's identity shows in typeid, in exceptions and in dynamic_cast. Without
// RTTI, programs use the address of something that is instantiated for the
// type. A holder takes such addresses too, but only to call through them.

#include "plugin/ast/Identity.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace tasktrail::plugin {

/// The function or static variable whose address \p E is, if that was
/// instantiated for the callable.
static const ValueDecl *addressed(const Expr *E, Dependence &Depends) {
  E = E->IgnoreParenCasts();
  const auto *Address = dyn_cast<UnaryOperator>(E);
  bool IsTaken = Address && Address->getOpcode() == UO_AddrOf;
  const auto *Name = dyn_cast<DeclRefExpr>(
      IsTaken ? Address->getSubExpr()->IgnoreParens() : E);
  const ValueDecl *D = Name ? Name->getDecl() : nullptr;
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  bool HasAddress = isa_and_nonnull<FunctionDecl>(D) ||
                    (Variable && Variable->hasGlobalStorage() &&
                     (IsTaken || Variable->getType()->isArrayType()));
  return HasAddress && Depends.of(D) ? D : nullptr;
}

/// Whether nothing but its address can be of use.
static bool isMarker(const ValueDecl *D) {
  const auto *F = dyn_cast<FunctionDecl>(D);
  if (!F)
    return D->getType()->isIntegralOrEnumerationType();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F->getBody());
  return F->param_empty() && Body && Body->body_empty();
}

static bool usesAddressAsName(const Stmt *Node, Dependence &Depends) {
  if (const auto *Operator = dyn_cast<BinaryOperator>(Node))
    return Operator->isComparisonOp() &&
           (addressed(Operator->getLHS(), Depends) ||
            addressed(Operator->getRHS(), Depends));
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return (Cast->getType()->isVoidPointerType() ||
            Cast->getCastKind() == CK_PointerToIntegral) &&
           addressed(Cast, Depends);
  const auto *Address = dyn_cast<UnaryOperator>(Node);
  const ValueDecl *D = Address ? addressed(Address, Depends) : nullptr;
  return D && isMarker(D);
}

Verdict findUseOfIdentity(const Stmt *Node, Dependence &Depends) {
  auto If = [&](bool Found, StringRef What) -> Verdict {
    if (!Found)
      return std::nullopt;
    return Obstacle{Node->getBeginLoc(), What.str()};
  };
  if (const auto *Id = dyn_cast<CXXTypeidExpr>(Node))
    return If(Depends.of(Id->isTypeOperand()
                             ? Id->getTypeOperandSourceInfo()->getType()
                             : Id->getExprOperand()->getType()),
              "takes the callable's typeid");
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(Node))
    return If(Throw->getSubExpr() && Depends.of(Throw->getSubExpr()->getType()),
              "throws a type that is made from the callable's");
  if (const auto *Catch = dyn_cast<CXXCatchStmt>(Node))
    return If(Catch->getExceptionDecl() && Depends.of(Catch->getCaughtType()),
              "catches a type that is made from the callable's");
  if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(Node))
    return If(Depends.of(Cast->getType()),
              "tests for a class that is made from the callable's type");
  return If(usesAddressAsName(Node, Depends),
            "tells types of callable apart by an address");
}

static bool asksForItsPlace(const Stmt *Node) {
  if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(Node))
    return asksForItsPlace(Default->getExpr());
  return Node && (isa<SourceLocExpr>(Node) ||
                  llvm::any_of(Node->children(), asksForItsPlace));
}

/// A forwarded 0 is only an int.
static bool isZeroAsPointer(const Expr *Argument) {
  const Expr *Written = Argument->IgnoreUnlessSpelledInSource();
  const auto *Literal = dyn_cast<IntegerLiteral>(Written);
  return (Literal ? Literal->getValue().isZero() : isa<GNUNullExpr>(Written)) &&
         !Argument->getType()->isArithmeticType();
}

Verdict findUnforwardable(const Expr *Argument) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument)) {
    if (asksForItsPlace(Default))
      return Obstacle{Default->getUsedLocation(),
                      "calls the callable with a default argument that tells "
                      "the place of the call"};
    if (movesVisibly(Default->getType()->getAsCXXRecordDecl()))
      return Obstacle{Default->getUsedLocation(),
                      "calls the callable with a default argument that a "
                      "wrapper would destroy sooner"};
  } else if (isZeroAsPointer(Argument)) {
    return Obstacle{Argument->getExprLoc(),
                    "passes the callable a 0 as a pointer, which a wrapper "
                    "would pass on as an int"};
  }
  return std::nullopt;
}

} // namespace tasktrail::plugin
