#include "plugin/ast/Elements.h"
#include "plugin/ast/Constants.h"
#include "plugin/ast/Facts.h"
#include "plugin/ast/Initializers.h"
#include "plugin/ast/MapRules.h"
#include "plugin/ast/Misfit.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

const Expr *initializerOf(const ValueDecl *D) {
  if (const auto *Field = dyn_cast<FieldDecl>(D))
    return Field->getInClassInitializer();
  const auto *Variable = cast<VarDecl>(D);
  return Variable->hasGlobalStorage() && !D->getType()->isReferenceType()
             ? Variable->getInit()
             : nullptr;
}

/// Says which field of the rule's values \p Element lacks, if it does lack one.
static std::optional<Fault> findMissingField(const Rule &R, QualType Element,
                                             ASTContext &Ctx) {
  for (const Value &V : llvm::concat<const Value>(R.Values, R.When, R.Unless)) {
    QualType Owner = Element;
    for (const Value::Step &Step : V.Steps) {
      if (Owner->isPointerType())
        Owner = Owner->getPointeeType();
      const RecordDecl *Class = Owner->getAsRecordDecl();
      if (Step.IsCall || (Class && !Class->getDefinition()))
        break;
      IdentifierInfo *Name = &Ctx.Idents.get(Step.Member);
      DeclContextLookupResult Found;
      if (Class)
        Found = isa<CXXRecordDecl>(Class)
                    ? findMembers(cast<CXXRecordDecl>(Class), Name)
                    : Class->getDefinition()->lookup(Name);
      const auto *Field = Found.find_first<ValueDecl>();
      if (!Field)
        return Fault{V.Where, noSuchMember(Owner, Step, Ctx)};
      Owner = Field->getType();
    }
  }
  return std::nullopt;
}

/// The class of the map that \p D is, or points to.
static const CXXRecordDecl *classOfMap(const ValueDecl *D) {
  QualType T = D->getType();
  return (T->isPointerType() ? T->getPointeeType() : T)->getAsCXXRecordDecl();
}

void listElements(const ValueDecl *D, const StoreMatch &M,
                  CalleeTable &Callees) {
  ASTContext &Ctx = D->getASTContext();
  Plan &P = Callees.plan();
  const Expr *Initializer = initializerOf(D);
  std::optional<std::vector<const Expr *>> Elements = elementsOf(Initializer);
  bool IsMap = M.By->Of->Store == StoreForm::Map;
  if (Elements ? Elements->empty() : IsMap && isBlank(Initializer, Ctx))
    return;
  Rule R = *M.By->Of;
  auto Skip = [&](const Twine &Why) {
    P.Listed.push_back({M.By->Of, D->getLocation().getRawEncoding(),
                        functionName(D), std::nullopt, Why.str()});
  };
  if (!Elements)
    return Skip("its elements are not written out");
  if (IsMap ? M.hasInstances() || R.isConditional() : isa<FieldDecl>(D))
    return Skip("its first elements would have to be read at run time");

  QualType Element = Elements->front()->getType();
  MapType Map(IsMap && usesWholeKey(R) ? classOfMap(D) : nullptr);
  bool HasPairs = hasMember(Element->getAsCXXRecordDecl(), "first");
  auto IsConverted = [&](const Expr *Each) {
    const Expr *Given =
        HasPairs ? fieldOf(Each, Value::Step{"first"}, Variables::All) : Each;
    return Given && !isKeyAsWritten(Given, Map);
  };
  if (IsMap) {
    R.Values = keyInElement(R, HasPairs);
    if (!R.HasPolicy)
      R.Policy = isCalled(classOfMap(D), "multi") ? DuplicatePolicy::Both
                                                  : DuplicatePolicy::FirstWins;
  }
  if (std::optional<Fault> Missing = findMissingField(R, Element, Ctx)) {
    // A pattern may well match an array of something else, and so may the name
    // of a static one.
    Missing->IsAdvice = !D->isExternallyVisible();
    if (!IsMap && !R.isPreset() &&
        !StringRef(M.By->Function.Text).contains('*'))
      P.Rules.Faults.push_back(*Missing);
    return Skip(Missing->Message);
  }

  const Rule *Derived = Callees.matcher().derive(*M.By, R)->Of;
  for (const Expr *Each : *Elements) {
    std::optional<std::string> Key = keyOfElement(Each, R, Ctx);
    // Before the end, an element of zeros may be the one whose number is 0.
    if (isTerminator(Each, R, Ctx) &&
        (!Key || Key->empty() || Each == Elements->back()))
      continue;
    std::optional<bool> Holds = holdsForElement(Each, R, Ctx);
    if (Holds == false)
      continue;
    bool IsUnknown = Key && IsConverted(Each);
    if (IsUnknown)
      Key.reset();
    const char *Why = IsUnknown ? "the element's key is converted by code that "
                                  "is not run at compile time"
                      : !Key    ? "the element's key is not a constant"
                      : !Holds  ? "the element's condition is not a constant"
                                : "";
    SourceLocation Where = Each->getBeginLoc();
    P.Listed.push_back(
        {Derived, (Where.isValid() ? Where : D->getLocation()).getRawEncoding(),
         functionName(D), Key, Why});
  }
}

} // namespace tasktrail::plugin
