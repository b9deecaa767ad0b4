#include "plugin/ast/Markers.h"
#include "plugin/Plan.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace tasktrail::plugin {

/// It is constexpr, so that whatever Clang could evaluate, it still can.
FunctionDecl *declareMarker(Synthesizer &Make, unsigned Number) {
  ASTContext &Ctx = Make.Ctx;
  FunctionDecl *Marker =
      Make.declare((AssignmentPrefix + Twine(Number)).str(), Ctx.VoidTy, {});
  Marker->addAttr(NoThrowAttr::CreateImplicit(Ctx));
  Marker->addAttr(NoDebugAttr::CreateImplicit(Ctx));
  if (Ctx.getLangOpts().CPlusPlus) {
    Marker->setConstexprKind(ConstexprSpecKind::Constexpr);
    Marker->setImplicitlyInline();
    Marker->setBody(Make.block({}));
  }
  return Marker;
}

/// `(Marker(), Target)`. CodeGen takes that for an lvalue in C too.
static Expr *marked(Expr *Target, FunctionDecl *Marker, ASTContext &Ctx) {
  SourceLocation Where = Target->getExprLoc();
  Expr *Name = DeclRefExpr::Create(Ctx, {}, {}, Marker, false, Where,
                                   Marker->getType(), VK_LValue);
  Name = ImplicitCastExpr::Create(Ctx, Ctx.getPointerType(Marker->getType()),
                                  CK_FunctionToPointerDecay, Name, nullptr,
                                  VK_PRValue, {});
  Expr *Mark =
      CallExpr::Create(Ctx, Name, {}, Ctx.VoidTy, VK_PRValue, Where, {});
  Expr *Both = BinaryOperator::Create(Ctx, Mark, Target, BO_Comma,
                                      Target->getType(), Target->getValueKind(),
                                      Target->getObjectKind(), Where, {});
  return new (Ctx) ParenExpr(Target->getBeginLoc(), Target->getEndLoc(), Both);
}

bool mayActivateMember(const Expr *Assignment, const Decl *Owner) {
  const auto *F = dyn_cast<FunctionDecl>(Owner);
  if (!Owner->getLangOpts().CPlusPlus20 || (F && !F->isConstexpr()))
    return false;
  const Expr *Part = nullptr;
  if (const auto *Builtin = dyn_cast<BinaryOperator>(Assignment))
    Part = Builtin->getLHS();
  else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Assignment))
    Part = Operator->getArg(0);
  while (Part) {
    Part = Part->IgnoreParenImpCasts();
    const auto *Member = dyn_cast<MemberExpr>(Part);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Part);
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    if (Field && Field->getParent()->isUnion())
      return true;
    Part = Member ? Member->getBase() : Element ? Element->getBase() : nullptr;
  }
  return false;
}

void markAssignment(Expr *Assignment, FunctionDecl *Marker) {
  auto Mark = [&](Expr *Target) {
    return marked(Target, Marker, Marker->getASTContext());
  };
  if (auto *Builtin = dyn_cast<BinaryOperator>(Assignment)) {
    Builtin->setLHS(Mark(Builtin->getLHS()));
  } else if (auto *Operator = dyn_cast<CXXOperatorCallExpr>(Assignment)) {
    Operator->setArg(0, Mark(Operator->getArg(0)));
  } else if (auto *Method = dyn_cast<MemberExpr>(
                 cast<CallExpr>(Assignment)->getCallee()->IgnoreParens())) {
    Method->setBase(Mark(Method->getBase()));
  }
}

} // namespace tasktrail::plugin
