#include "plugin/ast/Rewriter.h"
#include "plugin/ast/Facts.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tasktrail::plugin {

/// Each callable that is wrapped gives the call another callee, in which the
/// next is wrapped.
bool Rewriter::rewriteCall(Stmt *&Slot, Decl *Owner) {
  Call Site(Slot);
  if (!Site.Callee)
    return false;
  auto *Scope = dyn_cast<DeclContext>(Owner);
  auto FactsOfSite = [&]() -> CallFacts & {
    return Callees.plan().Facts[{Site.location(), *Callees.tag(Site.Callee)}];
  };
  Stmt *Original = Slot, **Place = &Slot;
  std::string WhyNot;
  for (const rules::Match &M : noteCall(Site, Owner, Callees)) {
    WrappedCall Wrapped =
        Calls.wrap(Site, M, Scope ? Scope : Owner->getDeclContext(), When);
    if (!Wrapped.Call) {
      WhyNot = Wrapped.WhyNot;
      continue;
    }
    *Place = Wrapped.Replacement;
    // The call as it was is still made, for empty callables only.
    if (Wrapped.Replacement != Wrapped.Call) {
      FactsOfSite().TakesEmptyCallables = true;
      Place = &*llvm::find((*Place)->children(), Wrapped.Call);
    }
    Site = Call(Wrapped.Call);
    noteCall(Site, Owner, Callees);
  }
  if (!WhyNot.empty())
    FactsOfSite().Unwrapped = WhyNot;
  if (Slot != Original)
    Replacements[Original] = Replacements[Slot] = Slot;
  return Slot != Original;
}

/// A default argument or member initializer belongs to its declaration, but a
/// use of it may carry a rewritten copy.
bool Rewriter::rewriteDefault(Stmt *&Slot, Decl *Owner) {
  auto *Member = dyn_cast<CXXDefaultInitExpr>(Slot);
  auto *Argument = dyn_cast<CXXDefaultArgExpr>(Slot);
  Stmt *Inner = Member ? Member->getExpr() : Argument->getExpr();
  if (!rewriteSlot(Inner, Member ? Member->getField() : Owner))
    return false;
  if (Member)
    Slot = CXXDefaultInitExpr::Create(
        Make.Ctx, Member->getUsedLocation(), Member->getField(),
        Member->getUsedContext(), cast<Expr>(Inner));
  else
    Slot = CXXDefaultArgExpr::Create(Make.Ctx, Argument->getUsedLocation(),
                                     Argument->getParam(), cast<Expr>(Inner),
                                     Argument->getUsedContext());
  return true;
}

/// Returns true if the enclosing full-expression has a wrapper to destroy.
bool Rewriter::rewriteSlot(Stmt *&Slot, Decl *Owner) {
  Stmt *Node = Slot;
  if (!Node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr,
                   PseudoObjectExpr, CXXTypeidExpr>(Node))
    return false;
  if (Stmt *Known = Replacements.lookup(Node)) {
    Slot = Known;
    return true;
  }
  if (isa<CXXDefaultInitExpr, CXXDefaultArgExpr>(Node))
    return rewriteDefault(Slot, Owner);
  if (auto *Attributed = dyn_cast<AttributedStmt>(Node))
    if (hasSpecificAttr<MustTailAttr>(Attributed->getAttrs()))
      return false;

  // These bodies cannot be replaced, so only a statement is looked into: an
  // expression might be the call itself.
  Stmt *Body = nullptr;
  if (auto *Coroutine = dyn_cast<CoroutineBodyStmt>(Node))
    Body = Coroutine->getBody();
  else if (auto *Captured = dyn_cast<CapturedStmt>(Node))
    Body = Captured->getCapturedStmt();
  if (Body)
    return !isa<Expr>(Body) && rewriteSlot(Body, Owner);

  bool Changed = false;
  auto *Lambda = dyn_cast<LambdaExpr>(Node);
  for (Stmt *&Child : Node->children()) {
    if (!isa<Expr>(Node))
      rewriteFullExpression(Child, Owner);
    else if (!Lambda || Child != Lambda->getBody())
      Changed |= rewriteSlot(Child, Owner);
  }
  return rewriteCall(Slot, Owner) || Changed;
}

void Rewriter::rewriteFullExpression(Stmt *&Slot, Decl *Owner) {
  if (rewriteSlot(Slot, Owner) && isa<Expr>(Slot) &&
      !isa<ExprWithCleanups>(Slot))
    Slot = ExprWithCleanups::Create(Make.Ctx, cast<Expr>(Slot),
                                    /*CleanupsHaveSideEffects=*/true, {});
}

static CXXCtorInitializer *withExpression(const CXXCtorInitializer &Old,
                                          Expr *Value, ASTContext &Ctx) {
  SourceLocation Left = Old.getLParenLoc(), Right = Old.getRParenLoc();
  if (Old.isMemberInitializer())
    return new (Ctx) CXXCtorInitializer(
        Ctx, Old.getMember(), Old.getMemberLocation(), Left, Value, Right);
  if (Old.isIndirectMemberInitializer())
    return new (Ctx)
        CXXCtorInitializer(Ctx, Old.getIndirectMember(),
                           Old.getMemberLocation(), Left, Value, Right);
  if (Old.isBaseInitializer())
    return new (Ctx)
        CXXCtorInitializer(Ctx, Old.getTypeSourceInfo(), Old.isBaseVirtual(),
                           Left, Value, Right, {});
  return new (Ctx)
      CXXCtorInitializer(Ctx, Old.getTypeSourceInfo(), Left, Value, Right);
}

void Rewriter::rewriteInitializers(CXXConstructorDecl *Constructor) {
  for (CXXCtorInitializer *&Initializer : Constructor->inits()) {
    Stmt *Value = Initializer->getInit();
    rewriteFullExpression(Value, Constructor);
    if (Value == Initializer->getInit())
      continue;
    CXXCtorInitializer *New =
        withExpression(*Initializer, cast<Expr>(Value), Make.Ctx);
    if (Initializer->isWritten())
      New->setSourceOrder(Initializer->getSourceOrder());
    Initializer = New;
  }
}

void Rewriter::rewrite(Decl *D, Timing Now) {
  llvm::SaveAndRestore Own(When, Now);
  // setInit() would drop the variable's cached evaluation.
  if (auto *Variable = dyn_cast<VarDecl>(D))
    return rewriteFullExpression(*Variable->getInitAddress(), D);
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
    rewriteInitializers(Constructor);
  Stmt *Body = D->getBody();
  rewriteSlot(Body, D);
}

} // namespace tasktrail::plugin
