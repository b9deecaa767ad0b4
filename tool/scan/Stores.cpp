#include "scan/Stores.h"
#include "rules/Names.h"
#include "scan/Expressions.h"
#include "scan/Shapes.h"
#include "scan/Words.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tasktrail::scan {

std::string tableKey(const VarDecl *V) {
  QualType T = V->getType();
  QualType Element =
      T->isPointerType() || T->isReferenceType() ? QualType() : elementOf(T);
  const Expr *Written = V->getInit() ? bare(V->getInit()) : nullptr;
  if (const auto *List = dyn_cast_or_null<CXXStdInitializerListExpr>(Written))
    Written = bare(List->getSubExpr());
  // One entry, which bare() looks through, makes no table.
  const auto *List = dyn_cast_or_null<InitListExpr>(Written);
  return List && List->getType()->isArrayType() && isFactory(Element)
             ? nameField(Element)
             : "";
}

const VarDecl *tableBehind(const Expr *E) {
  // Bounded, since a variable's initializer may mention the variable.
  for (int Depth = 0; E && Depth != 16; ++Depth) {
    E = bare(E);
    const VarDecl *Variable = variableOf(E);
    const auto *Sum = dyn_cast<BinaryOperator>(E);
    std::optional<Access> Member = accessOf(E);
    if (Variable && Variable->hasGlobalStorage())
      return isFactory(elementOf(Variable->getType())) ? Variable : nullptr;
    E = Variable ? Variable->getInit()
        : Member ? Member->Base
        : Sum    ? Sum->getLHS()
                 : operandOf(E);
  }
  return nullptr;
}

static bool isZero(const Expr *E, const ASTContext &Ctx) {
  bool Truth;
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return llvm::all_of(List->inits(), [&](const Expr *Each) {
      return !Each || isZero(Each, Ctx);
    });
  return isa<ImplicitValueInitExpr>(E) ||
         (!E->isValueDependent() && E->getType()->isScalarType() &&
          E->EvaluateAsBooleanCondition(Truth, Ctx) && !Truth);
}

bool endsWithNull(const VarDecl *V) {
  const auto *List = dyn_cast_or_null<InitListExpr>(V->getAnyInitializer());
  return List && V->getType()->isArrayType() && List->getNumInits() &&
         List->inits().back() &&
         isZero(List->inits().back(), V->getASTContext());
}

bool isHook(const VarDecl *V) {
  Words Name(rules::simpleName(V));
  return V->isFileVarDecl() && V->isExternallyVisible() &&
         !V->getType().isConstQualified() && isFunction(V->getType()) &&
         Name.endsWith("hook handler callback") &&
         !Name.has("prev previous old next saved original orig");
}

static bool isLocal(const NamedDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return Variable && Variable->hasLocalStorage();
}

const NamedDecl *factoryMap(const rules::Change &Made) {
  using Effect = rules::Change::Effect;
  if ((Made.Does != Effect::Assign && Made.Does != Effect::Insert) ||
      isLocal(Made.To.Names.back()))
    return nullptr;
  const auto *Call = cast<CallExpr>(Made.At);
  const CXXRecordDecl *Map =
      cast<CXXMethodDecl>(Call->getDirectCallee())->getParent();
  QualType Key = rules::memberType(Map, "key_type");
  QualType Value = rules::memberType(Map, "mapped_type");
  const NamedDecl *Named = *llvm::find_if_not(Made.To.Names, isLocal);
  Words Name(rules::ruleName(Named));
  if (Key.isNull() || !isFactory(Value) || Name.has("cache pending") ||
      !(isText(Key) || Key->isEnumeralType()))
    return nullptr;
  // A map of objects may as well hold sessions or files.
  bool HasLiteral = llvm::any_of(argumentsOf(Call), [](const Expr *Each) {
    return isa<StringLiteral>(bare(Each));
  });
  return isFunction(Value) || HasLiteral ||
                 Name.has("registry registered factory factories plugins")
             ? Named
             : nullptr;
}

} // namespace tasktrail::scan
