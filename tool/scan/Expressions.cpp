// Clang has one class of node for each form of expression once it is resolved,
// and one or two more for that form inside a template.

#include "scan/Expressions.h"
#include "rules/Names.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tasktrail::scan {

ArrayRef<const Expr *> argumentsOf(const Expr *E) {
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return {Call->getArgs(), Call->getNumArgs()};
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return {Construct->getArgs(), Construct->getNumArgs()};
  if (const auto *Construct = dyn_cast<CXXUnresolvedConstructExpr>(E))
    return {Construct->arg_begin(), Construct->arg_end()};
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return {List->getInits(), List->getNumInits()};
  return {};
}

const NamedDecl *calleeOf(const CallExpr *Call) {
  if (const auto *Set =
          dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts()))
    return Set->getNumDecls() ? Set->decls_begin()->getUnderlyingDecl()
                              : nullptr;
  return dyn_cast_or_null<NamedDecl>(Call->getCalleeDecl());
}

bool calls(const Expr *E, std::initializer_list<StringRef> Names) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const NamedDecl *Callee = Call ? calleeOf(Call) : nullptr;
  return Callee && llvm::is_contained(Names, rules::simpleName(Callee));
}

const Expr *bare(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  ArrayRef<const Expr *> Arguments = argumentsOf(E);
  while (!Arguments.empty() && isa<CXXDefaultArgExpr>(Arguments.back()))
    Arguments = Arguments.drop_back();
  if (Arguments.size() == 1 &&
      (!isa<CallExpr>(E) || calls(E, {"move", "forward"})))
    return bare(Arguments[0]);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
      Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
    return bare(Call->getImplicitObjectArgument());
  return E;
}

std::optional<Access> accessOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  std::optional<Access> Result;
  if (const auto *M = dyn_cast<MemberExpr>(E))
    Result = {M->getBase(), rules::simpleName(M->getMemberDecl()).str(),
              M->isArrow(), M->getMemberDecl()};
  else if (const auto *D = dyn_cast<CXXDependentScopeMemberExpr>(E))
    Result = {D->isImplicitAccess() ? nullptr : D->getBase(),
              D->getMember().getAsString(), D->isArrow()};
  else if (const auto *U = dyn_cast<UnresolvedMemberExpr>(E))
    Result = {U->isImplicitAccess() ? nullptr : U->getBase(),
              U->getMemberName().getAsString(), U->isArrow()};
  if (Result && Result->Base &&
      isa<CXXThisExpr>(Result->Base->IgnoreParenImpCasts()))
    Result->Base = nullptr;
  return Result;
}

std::pair<const Expr *, const Expr *> subscriptOf(const Expr *E) {
  if (const auto *Array = dyn_cast<ArraySubscriptExpr>(E))
    return {Array->getLHS(), Array->getRHS()};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_Subscript && Call->getNumArgs() == 2)
    return {Call->getArg(0), Call->getArg(1)};
  return {};
}

const Expr *operandOf(const Expr *E) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getSubExpr();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return Call->getArg(0);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return accessOf(Call->getCallee()) ? Call->getCallee() : nullptr;
  return subscriptOf(E).first;
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

} // namespace tasktrail::scan
