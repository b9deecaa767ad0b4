#include "plugin/ast/Constants.h"
#include "plugin/ast/Initializers.h"
#include "plugin/ast/Values.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using tasktrail::rules::Value;

namespace tasktrail::plugin {

/// What the object \p E is first built from: `new T("a", 1)`, `T("a").with(1)`,
/// `T(f) * "a" * b` and a constinit `T x{"a", 1}` all start from "a".
static const Expr *firstIngredient(const Expr *E) {
  for (int Depth = 0; E && Depth != 16; ++Depth) {
    E = origin(E);
    if (const auto *New = dyn_cast<CXXNewExpr>(E))
      E = New->getInitializer();
    else if (const auto *Built = dyn_cast<CXXConstructExpr>(E))
      E = Built->getNumArgs() ? Built->getArg(0) : nullptr;
    else if (const auto *Joined = dyn_cast<CXXOperatorCallExpr>(E))
      E = Joined->getArg(
          Joined->getNumArgs() == 2 &&
          isa<StringLiteral>(Joined->getArg(1)->IgnoreParenImpCasts()));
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
  auto Members =
      rules::findMembers(Argument->getAsType()->getAsCXXRecordDecl(), V.Name);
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
  return fieldOf(Site.Arguments[*Index], V.Steps, Variables::Constant);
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

using PartReader =
    llvm::function_ref<std::optional<std::string>(const Value &)>;

/// \p Other reads the parts that do not start from the element.
static std::optional<std::string> joinedKey(const Expr *Element,
                                            const rules::Rule &R,
                                            ASTContext &Ctx, PartReader Other) {
  std::vector<std::string> Parts;
  for (const Value &V : R.Values) {
    std::optional<std::string> Part;
    if (V.From != Value::Root::Element)
      Part = Other(V);
    else if (const Expr *Field = fieldOf(Element, V.Steps, Variables::All))
      Part = constantText(Field, Ctx);
    if (!Part)
      return std::nullopt;
    Parts.push_back(std::move(*Part));
  }
  return llvm::join(Parts, ".");
}

std::optional<std::string> keyOfElement(const Expr *Element,
                                        const rules::Rule &R, ASTContext &Ctx) {
  return joinedKey(Element, R, Ctx, [](const Value &V) {
    return V.From == Value::Root::Literal ? std::optional(V.Text)
                                          : std::nullopt;
  });
}

bool isTerminator(const Expr *Element, const rules::Rule &R, ASTContext &Ctx) {
  if (!Element->getType()->isIntegralOrEnumerationType() &&
      isBlank(Element, Ctx))
    return R.Store != rules::StoreForm::Map;
  return llvm::any_of(R.Values, [&](const Value &V) {
    const Expr *Field = V.From == Value::Root::Element
                            ? fieldOf(Element, V.Steps, Variables::All)
                            : nullptr;
    return Field && isBlank(Field, Ctx) && !constantText(Field, Ctx);
  });
}

std::optional<bool> holdsForElement(const Expr *Element, const rules::Rule &R,
                                    ASTContext &Ctx) {
  for (const std::vector<Value> *Tested : {&R.When, &R.Unless})
    for (const Value &V : *Tested) {
      const Expr *Field = fieldOf(Element, V.Steps, Variables::All);
      bool IsFalse = Field && isBlank(Field, Ctx);
      if (!Field || (!IsFalse && !origin(Field)->isEvaluatable(Ctx)))
        return std::nullopt;
      if (IsFalse == (Tested == &R.When))
        return false;
    }
  return true;
}

static std::vector<std::string> constantEntries(const Call &Site,
                                                const rules::Match &M) {
  const rules::Rule &R = M.rule();
  ASTContext &Ctx = Site.Callee->getASTContext();
  auto Elements = elementsOf(expressionOf(Site, M, *R.Entries));
  if (!Elements)
    return {};
  const Expr *Count = R.Count ? expressionOf(Site, M, *R.Count) : nullptr;
  if (Expr::EvalResult Known; Count && Count->EvaluateAsInt(Known, Ctx))
    Elements->resize(Known.Val.getInt().getLimitedValue(Elements->size()));
  std::vector<std::string> Keys;
  for (const Expr *Each : *Elements) {
    if (isTerminator(Each, R, Ctx) && !R.Count)
      break;
    if (auto Key = joinedKey(Each, R, Ctx, [&](const Value &V) {
          return constantPart(Site, M, V);
        }))
      Keys.push_back(std::move(*Key));
  }
  return Keys;
}

std::vector<std::string> constantValues(const Call &Site,
                                        const rules::Match &M) {
  const rules::Rule &R = M.rule();
  if (R.Entries)
    return constantEntries(Site, M);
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
