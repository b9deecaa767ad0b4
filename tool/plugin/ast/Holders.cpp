#include "plugin/ast/Holders.h"
#include "plugin/ast/Escapes.h"
#include "plugin/ast/Outline.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace tasktrail::plugin {

/// The wrapper contains the holder, so it can never fit inside it. A holder is
/// therefore accepted only if it is seen to put the wrapper on the heap.
const Holders::Capacity &Holders::capacity(QualType Holder) {
  const CXXRecordDecl *Class = Holder->getAsCXXRecordDecl();
  auto [Entry, IsNew] = Known.try_emplace(Class->getCanonicalDecl());
  Capacity &Result = Entry->second;
  if (!IsNew)
    return Result;

  QualType Wrapper;
  const FunctionDecl *Fill = nullptr;
  auto Build = [&] {
    Wrapper = holderWrapperType(Make, Holder);
    const auto *Call = cast_or_null<CallExpr>(
        Wrapper.isNull() ? nullptr
                         : Make.callPrelude("__fill", {}, {Wrapper, Holder}));
    Fill = Call ? Call->getDirectCallee() : nullptr;
    return Fill != nullptr;
  };
  Result.Compiles = Make.tryOut([&] {
    Make.attempt(Make.Ctx.getTranslationUnitDecl(), Make.nowhere(), Build);
  }) && Fill;
  if (Fill && !isInLibrary(Class)) {
    Outline Filling(Fill, Wrapper);
    Result.Doubt = Filling.obstacle();
    if (!Result.Doubt && Result.Compiles && !Filling.allocates())
      Result.Doubt = {Class->getLocation(),
                      "takes a holder that may have no room for a wrapper"};
  }
  if (!Result.Doubt && !Result.Compiles)
    Result.Doubt = {Class->getLocation(),
                    "takes a holder that cannot be built from a wrapper"};
  return Result;
}

Refill Holders::plan(const FunctionDecl *Callee, unsigned Index, Handover How,
                     const rules::Rule &R) {
  QualType Parameter = Callee->getParamDecl(Index)->getType();
  QualType T = Parameter.getNonReferenceType();
  const Capacity &Room = capacity(T.getUnqualifiedType());
  if (Room.Doubt && !(R.Copies && Room.Compiles))
    return {Handover::Refused, Room.Doubt->reason(P, Room.Compiles)};

  // Moving from a stand-in would take the loan along, and no rule can vouch
  // against that, since `copies` allows a move.
  bool MayBeMoved = How == Handover::Lend && !T.isConstQualified();
  if (R.Copies && !MayBeMoved)
    return {How, ""};
  if (Verdict Asks = findEscape(Callee, Index, Allowed::AllButMembers))
    return {Handover::Refused, Asks->reason(P, !MayBeMoved)};

  Refill Result = {How, ""};
  if (How == Handover::Lend)
    if (Verdict Escape = findEscape(Callee, Index, Allowed::Nothing)) {
      if (MayBeMoved)
        return {Handover::Refused, Escape->reason(P, /*CanVouch=*/false)};
      // A temporary is nobody else's, so that is refilled where it is.
      Result.How = Handover::Rewrap;
      Result.Limits.UnlessTemporary = Escape->reason(P);
    }
  if (!R.Copies && !tellsItsContent(T))
    Result.Limits.UnlessNewlyFilled =
        Obstacle{T->getAsCXXRecordDecl()->getLocation(),
                 "takes a holder with no target(), and this one may hold a "
                 "wrapper from an earlier spawn"}
            .reason(P);
  return Result;
}

/// Looks through conversions to the same type, copies and moves.
static const Expr *sourceOf(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(E)) {
      if (Copy->getConstructor()->isCopyOrMoveConstructor())
        E = Copy->getArg(0);
    } else if (const auto *Move = dyn_cast<CallExpr>(E)) {
      if (Move->isCallToStdMove())
        E = Move->getArg(0);
    }
  }
  return E;
}

/// Whether \p Variable is named at most once for each time that it is declared.
static bool isUsedOnce(const VarDecl *Variable, const Stmt *Body) {
  // Each statement goes with the innermost one around it that may repeat.
  SmallVector<std::pair<const Stmt *, const Stmt *>, 32> Work = {{Body, Body}};
  SmallVector<const Stmt *, 2> Uses;
  const Stmt *DeclaredIn = nullptr;
  while (!Work.empty()) {
    auto [Node, Loop] = Work.pop_back_val();
    if (!Node)
      continue;
    if (isa<LabelStmt>(Node))
      return false;
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      if (Name->getDecl() == Variable)
        Uses.push_back(Loop);
    if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
      if (llvm::is_contained(Declarations->decls(), Variable))
        DeclaredIn = Loop;
    bool Repeats =
        isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, LambdaExpr>(Node);
    const auto *For = dyn_cast<ForStmt>(Node);
    for (const Stmt *Child : Node->children())
      Work.emplace_back(
          Child, Repeats && !(For && Child == For->getInit()) ? Node : Loop);
  }
  return Uses.size() == 1 && Uses[0] == DeclaredIn;
}

bool isNewlyFilled(const Expr *Argument, const Decl *Owner) {
  const Expr *Source = sourceOf(Argument);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Source)) {
    const auto *Local = dyn_cast<VarDecl>(Name->getDecl());
    if (!Local || isa<ParmVarDecl>(Local) || !Local->hasLocalStorage() ||
        !Local->hasInit() || !isUsedOnce(Local, Owner->getBody()))
      return false;
    Source = sourceOf(Local->getInit());
  }
  return isa<CXXConstructExpr>(Source);
}

} // namespace tasktrail::plugin
