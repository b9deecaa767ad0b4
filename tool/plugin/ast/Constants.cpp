#include "plugin/ast/Constants.h"
#include "plugin/ast/Values.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using tasktrail::rules::Value;

namespace tasktrail::plugin {

/// What \p F returns, if it does nothing else, as `name()` functions do.
static const Expr *soleResult(const FunctionDecl *F) {
  if (!F || F->getNumParams() || F->isCXXInstanceMember() || F->isWeak())
    return nullptr;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F->getBody());
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

/// The expression that \p E only passes on or converts, or else \p E.
static const Expr *lookThrough(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParens();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return List->getSubExpr();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return Cast->getType()->isIntegralOrEnumerationType() ? E
                                                          : Cast->getSubExpr();
  if (const auto *Suffixed = dyn_cast<UserDefinedLiteral>(E))
    if (Suffixed->getLiteralOperatorKind() == UserDefinedLiteral::LOK_String)
      return Suffixed->getCookedLiteral();
  if (const auto *Called = dyn_cast<CallExpr>(E))
    if (const Expr *Result = soleResult(Called->getDirectCallee()))
      return Result;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      if (Variable->getType().isConstant(Variable->getASTContext()) &&
          !isa<ParmVarDecl>(Variable) && Variable->getAnyInitializer())
        return Variable->getAnyInitializer();
  if (const auto *New = dyn_cast<CXXConstructExpr>(E))
    if (New->getNumArgs() == 1 ||
        (New->getNumArgs() > 1 && isa<CXXDefaultArgExpr>(New->getArg(1))))
      return New->getArg(0);
  return E;
}

static const Expr *origin(const Expr *E) {
  // Bounded, since a variable may be initialized with itself.
  for (int Depth = 0; Depth != 16; ++Depth)
    E = lookThrough(E);
  return E;
}

static std::optional<std::string> constantText(const Expr *E, ASTContext &Ctx) {
  if (E->isValueDependent())
    return std::nullopt;
  Expr::EvalResult Result;
  if (E->getType()->isIntegralOrEnumerationType()) {
    if (!E->EvaluateAsInt(Result, Ctx))
      return std::nullopt;
    const llvm::APSInt &Number = Result.Val.getInt();
    auto Names = enumeratorsOf(E->getType());
    auto Name = Names.find(Number.extOrTrunc(64).getZExtValue());
    return Name == Names.end() ? llvm::toString(Number, 10)
                               : Name->second.str();
  }
  E = origin(E);
  if (E->getType()->isPointerType() && !E->isValueDependent() &&
      E->EvaluateAsRValue(Result, Ctx) && Result.Val.isLValue() &&
      Result.Val.getLValueOffset().isZero())
    E = Result.Val.getLValueBase().dyn_cast<const Expr *>();
  const auto *Literal = dyn_cast_or_null<StringLiteral>(E);
  if (!Literal || Literal->getCharByteWidth() != 1)
    return std::nullopt;
  return Literal->getString().split('\0').first.str();
}

/// What the object \p E is first built from: `new T("a", 1)`, `T("a").with(1)`
/// and a constinit `T x{"a", 1}` all start from "a".
static const Expr *firstIngredient(const Expr *E) {
  for (int Depth = 0; E && Depth != 16; ++Depth) {
    E = origin(E);
    if (const auto *New = dyn_cast<CXXNewExpr>(E))
      E = New->getInitializer();
    else if (const auto *Built = dyn_cast<CXXConstructExpr>(E))
      E = Built->getNumArgs() ? Built->getArg(0) : nullptr;
    else if (const auto *Chained = dyn_cast<CXXMemberCallExpr>(E))
      E = Chained->isLValue() ? Chained->getImplicitObjectArgument() : nullptr;
    else if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      E = Variable && Variable->hasAttr<ConstInitAttr>()
              ? Variable->getAnyInitializer()
              : nullptr;
    } else
      return E->getType()->isIntegralOrEnumerationType() ? nullptr : E;
  }
  return nullptr;
}

static const Expr *staticInitializer(const FunctionDecl *F,
                                     const rules::Match &M, const Value &V) {
  std::optional<TemplateArgument> Argument = M.templateArgument(F, V);
  if (!Argument || Argument->getKind() != TemplateArgument::Type)
    return nullptr;
  auto Members = rules::findMembers(Argument->getAsType()->getAsCXXRecordDecl(),
                                    &F->getASTContext().Idents.get(V.Name));
  if (V.Steps.size() == 1 && V.Steps[0].Member.empty())
    return soleResult(Members.find_first<FunctionDecl>());
  const auto *Member =
      V.Steps.empty() ? Members.find_first<VarDecl>() : nullptr;
  return Member && Member->getType().isConstant(F->getASTContext())
             ? Member->getAnyInitializer()
             : nullptr;
}

static const Expr *expressionOf(const Call &Site, const rules::Match &M,
                                const Value &V) {
  if (V.From == Value::Root::TemplateArgument)
    return staticInitializer(Site.Callee, M, V);
  std::optional<unsigned> Index = M.parameter(Site.Callee, V);
  if (!Index || *Index >= Site.Arguments.size())
    return nullptr;

  // A field of a struct that is written out at the call is as good.
  const Expr *E = Site.Arguments[*Index];
  for (const Value::Step &Step : V.Steps) {
    const auto *List = dyn_cast<InitListExpr>(origin(E));
    const CXXRecordDecl *Class =
        List ? List->getType()->getAsCXXRecordDecl() : nullptr;
    if (!Class || Step.IsCall || Class->isUnion() || Class->getNumBases())
      return nullptr;
    const auto *Field =
        Class->lookup(&Class->getASTContext().Idents.get(Step.Member))
            .find_first<FieldDecl>();
    if (!Field || Field->getFieldIndex() >= List->getNumInits())
      return nullptr;
    E = List->getInit(Field->getFieldIndex());
  }
  return E;
}

static std::optional<std::string>
constantPart(const Call &Site, const rules::Match &M, const Value &V) {
  if (V.From == Value::Root::Literal)
    return V.Text;
  if (V.From == Value::Root::TemplateArgument && V.Name.empty())
    if (auto Argument = M.templateArgument(Site.Callee, V))
      return templateArgumentText(*Argument, Site.Callee->getASTContext());
  const Expr *E = expressionOf(Site, M, V);
  if (!M.rule().ConstantKey.empty())
    E = firstIngredient(E);
  return E ? constantText(E, Site.Callee->getASTContext()) : std::nullopt;
}

std::vector<std::string> constantValues(const Call &Site,
                                        const rules::Match &M) {
  const rules::Rule &R = M.rule();
  std::vector<std::string> Parts, Constants;
  ArrayRef<Value> Key = R.ConstantKey.empty() ? R.Values : R.ConstantKey;
  for (const Value &V : Key)
    if (std::optional<std::string> Part = constantPart(Site, M, V))
      Parts.push_back(std::move(*Part));
  if (!Parts.empty() && Parts.size() == Key.size())
    Constants.push_back(llvm::join(Parts, "."));

  const Expr *Aliases = R.Aliases ? expressionOf(Site, M, *R.Aliases) : nullptr;
  if (const auto *List =
          Aliases ? dyn_cast<InitListExpr>(origin(Aliases)) : nullptr)
    for (const Expr *Item : List->inits())
      if (auto Alias = constantText(Item, Site.Callee->getASTContext()))
        Constants.push_back(std::move(*Alias));
  return Constants;
}

} // namespace tasktrail::plugin
