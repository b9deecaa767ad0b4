#include "plugin/ast/Rewriter.h"
#include "plugin/ast/Facts.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tasktrail::plugin {

bool Rewriter::rewriteCall(Stmt *&Slot, Decl *Owner) {
  Call Site(Slot);
  const rules::Match *M =
      Site.Callee ? noteCall(Site, Owner, Callees) : nullptr;
  if (!M)
    return false;
  auto *Scope = dyn_cast<DeclContext>(Owner);
  WrappedCall Wrapped =
      Calls.wrap(Site, *M, Scope ? Scope : Owner->getDeclContext(), When);
  CallFacts &Facts =
      Callees.plan().Facts[{Site.location(), *Callees.tag(Site.Callee)}];
  if (!Wrapped.Call) {
    Facts.Unwrapped = Wrapped.WhyNot;
    return false;
  }
  // The original call is still made, for empty callables only.
  if (Wrapped.Replacement != Wrapped.Call)
    Facts.TakesEmptyCallables = true;
  noteCall(Call(Wrapped.Call), Owner, Callees);
  Replacements[Slot] = Replacements[Wrapped.Replacement] = Wrapped.Replacement;
  Slot = Wrapped.Replacement;
  return true;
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
