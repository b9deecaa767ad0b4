#include "plugin/ast/Stores.h"
#include "plugin/ast/Constants.h"
#include "plugin/ast/Facts.h"
#include "plugin/ast/Initializers.h"
#include "plugin/ast/MapProbes.h"
#include "plugin/ast/Misfit.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

using Effect = Change::Effect;

Stores::Stores(CalleeTable &Callees, Synthesizer &Make)
    : Callees(Callees), Make(Make) {
  for (const Target &T : Callees.plan().Rules.Stores)
    if (T.Of->Store != StoreForm::Table &&
        !llvm::is_contained(ChangedForms, T.Of->Store))
      ChangedForms.push_back(T.Of->Store);
}

void Stores::skip(const Rule &R, SourceLocation Where, const Decl *Owner,
                  const Twine &Why) {
  Callees.plan().Listed.push_back({&R, Where.getRawEncoding(),
                                   functionName(Owner), std::nullopt,
                                   Why.str()});
}

void Stores::noteChanges(Stmt *Node, const Decl *Owner) {
  for (StoreForm Form : ChangedForms)
    for (const Change &Made : changesIn(Node, Form))
      for (const StoreMatch &M : Callees.matcher().matchStore(Made.Path, Form))
        if (Made.Does == Effect::Unknown)
          skip(*M.By->Of, Made.At->getExprLoc(), Owner, Made.Why);
        else if (Form == StoreForm::Variable)
          noteAssignment(Made, M, Owner);
        else
          noteMapCall(Made, M, Owner);
  if (llvm::is_contained(ChangedForms, StoreForm::Map))
    compareInstantiations(Node, Owner);
}

// Variables.

/// It is constexpr, so that whatever Clang could evaluate, it still can.
static FunctionDecl *declareMarker(Synthesizer &Make, unsigned Number) {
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

/// In a constant expression, only an assignment that is written as `u.member =`
/// makes that the union's active member.
static bool mayActivateMember(const Expr *Assignment, const Decl *Owner) {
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

void Stores::noteAssignment(const Change &Made, const StoreMatch &M,
                            const Decl *Owner) {
  if (mayActivateMember(Made.At, Owner))
    return skip(*M.By->Of, Made.At->getExprLoc(), Owner,
                "it may choose a union's member at compile time");
  auto [Entry, IsNew] = Planned.try_emplace(
      {M.By, M.Named->getCanonicalDecl(), Purpose::Variable});
  if (IsNew) {
    Rule R = *M.By->Of;
    if (R.Values.empty())
      R.Values.emplace_back().Text = ruleName(M.Named);
    // Which object's or which thread's it is goes unrecorded.
    if (!R.HasPolicy)
      R.Policy = M.hasInstances() ? DuplicatePolicy::Allowed
                                  : DuplicatePolicy::LastWins;
    FunctionDecl *Marker = declareMarker(Make, Planned.size());
    Entry->second = Callees.tagAs(
        Marker, {Role::Add, Callees.matcher().derive(*M.By, R), Marker});
  }
  auto Mark = [&, Index = Entry->second](Expr *Target) {
    return marked(Target, const_cast<FunctionDecl *>(Callees.function(Index)),
                  Make.Ctx);
  };
  if (auto *Builtin = dyn_cast<BinaryOperator>(Made.At)) {
    Builtin->setLHS(Mark(Builtin->getLHS()));
  } else if (auto *Operator = dyn_cast<CXXOperatorCallExpr>(Made.At)) {
    Operator->setArg(0, Mark(Operator->getArg(0)));
  } else if (auto *Method = dyn_cast<MemberExpr>(
                 cast<CallExpr>(Made.At)->getCallee()->IgnoreParens())) {
    Method->setBase(Mark(Method->getBase()));
  }
}

// Maps.

void Stores::follow(const Change &Made, unsigned Index) {
  Call Site(Made.At);
  factsOf(Site).OnMaps.insert(Index);
  Followed[Made.At].insert(Index);
}

CallFacts &Stores::factsOf(const Call &Site) {
  return Callees.plan()
      .Facts[{Site.location(), Callees.tagAlways(Site.Callee)}];
}

void Stores::noteInnerMaps(const Change &Made, const StoreMatch &M,
                           const MapMethod &Called, const Decl *Owner) {
  auto Skip = [&](const Twine &Why) {
    skip(*M.By->Of, Made.At->getExprLoc(), Owner, Why);
  };
  Call Site(Made.At);
  if (Called.addsFilledMap(Site, Made.Assigned))
    Skip("the keys that an inner map starts with are not read");
  if (Made.InMap && !MapType(Made.InMap).keepsAddresses())
    Skip("an inner map is known by its address, which '" +
         simpleName(Made.InMap) + "' may change");
  if (!Called.endsInnerMaps())
    return;
  std::tuple Key(M.By, Site.Callee->getCanonicalDecl(), Purpose::InnerKeys);
  if (!Planned.count(Key)) {
    Rule R = *M.By->Of;
    if (!Called.describeInnerKeys(R))
      return Skip(InnerKeysStay);
    Planned[Key] = Callees.addUntagged(
        {Role::Remove, Callees.matcher().derive(*M.By, R), Site.Callee});
  }
  follow(Made, Planned[Key]);
}

/// Whether the rule's key has the map's own in it, and not only fields of that.
static bool usesWholeKey(const Rule &R) {
  return llvm::any_of(R.Values, [](const Value &V) {
    return V.From == Value::Root::Element && V.Steps.empty();
  });
}

/// The keys of an add that are known at compile time. \p Derived is for its
/// method.
static std::vector<std::string> constantKeys(const Call &Site,
                                             const MapMethod &Called,
                                             const Rule &R,
                                             const Match &Derived) {
  if (!Derived.rule().KeyInResult)
    return Called.Map.Key.isNull() || !usesWholeKey(R) ||
                   holdsTextAsGiven(Called.Map.Key)
               ? constantValues(Site, Derived)
               : std::vector<std::string>();
  const Expr *Written = Called.writtenKey(Site);
  std::optional<std::string> Key =
      Written && usesWholeKey(R)
          ? keyOfElement(Written, R, Site.Callee->getASTContext())
          : std::nullopt;
  return Key ? std::vector{*Key} : std::vector<std::string>();
}

/// Whether \p D is a member that is a map, and does not only point to one. Its
/// object's destructor then has a hook.
static bool endsWithObject(const NamedDecl *D) {
  const auto *Field = dyn_cast<FieldDecl>(D);
  return Field && hasMember(Field->getType()->getAsCXXRecordDecl(), "begin");
}

void Stores::noteMapCall(const Change &Made, const StoreMatch &M,
                         const Decl *Owner) {
  Call Site(Made.At);
  MapMethod Called(cast<CXXMethodDecl>(Site.Callee), Made.Does);
  noteInnerMaps(Made, M, Called, Owner);
  Purpose For = Purpose::OtherMap;
  if (!Made.InMap && !M.hasInstances())
    For = Purpose::OnlyMap;
  else if (!Made.InMap && endsWithObject(Made.Path.back()))
    For = Purpose::MemberMap;
  std::tuple Key(M.By, Site.Callee->getCanonicalDecl(), For);
  if (!Planned.count(Key)) {
    Rule R = *M.By->Of;
    std::string Why = Called.describeKeys(R, For == Purpose::OtherMap);
    if (!Why.empty())
      return skip(*M.By->Of, Made.At->getExprLoc(), Owner, Why);
    if (For != Purpose::OnlyMap)
      R.Instance = {Value::Root::This, 0, "", {}, "this", R.Where};
    Planned[Key] =
        Callees.addUntagged({Called.adds() ? Role::Add : Role::Remove,
                             Callees.matcher().derive(*M.By, R), Site.Callee});
  }
  follow(Made, Planned[Key]);
  const Match &Derived = Callees.matches(Planned[Key]).front();
  if (Called.adds())
    for (std::string &Constant : constantKeys(Site, Called, *M.By->Of, Derived))
      factsOf(Site).ConstantValues[&Derived.rule()].insert(std::move(Constant));
}

void Stores::compareInstantiations(Stmt *Node, const Decl *Owner) {
  Call Site(Node);
  if (!isa_and_nonnull<CXXMethodDecl>(Site.Callee))
    return;
  std::set<unsigned> Own = Followed.lookup(Node);
  Followed.erase(Node);
  if (templateArguments(dyn_cast<NamedDecl>(Owner)).empty())
    return;
  SharedCall &Known =
      Shared
          .try_emplace({Site.location(), Site.Callee->getCanonicalDecl()},
                       SharedCall{Own, Owner})
          .first->second;
  Known.Differs |= Known.Callees != Own;
  Known.Callees.merge(Own);
}

void Stores::skipDifferingCalls() {
  for (const auto &[Key, Known] : Shared) {
    if (!Known.Differs)
      continue;
    Callees.plan()
        .Facts[{Key.first, Callees.tagAlways(Key.second)}]
        .OnMaps.clear();
    for (unsigned Index : Known.Callees)
      skip(Callees.matches(Index).front().rule(),
           SourceLocation::getFromRawEncoding(Key.first), Known.Owner,
           "another instantiation makes this call on another map");
  }
}

// Tables, and the initializers of maps.

static const Expr *initializerOf(const ValueDecl *D) {
  if (const auto *Field = dyn_cast<FieldDecl>(D))
    return Field->getInClassInitializer();
  const auto *Variable = cast<VarDecl>(D);
  return Variable->hasGlobalStorage() && !D->getType()->isReferenceType()
             ? Variable->getInit()
             : nullptr;
}

void Stores::noteDefinition(const ValueDecl *D) {
  if (!Callees.plan().Rules.Stores.empty() && initializerOf(D))
    Defined.insert(D);
}

void Stores::finish() {
  skipDifferingCalls();
  for (const ValueDecl *D : Defined.takeVector()) {
    SmallVector<const NamedDecl *, 2> Path = {D};
    if (const auto *Around = dyn_cast<FunctionDecl>(D->getDeclContext());
        Around && accessedBy(Around) == D)
      Path.push_back(Around);
    for (StoreForm Form : {StoreForm::Table, StoreForm::Map})
      for (const StoreMatch &M : Callees.matcher().matchStore(Path, Form))
        listElements(D, M);
  }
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

void Stores::listElements(const ValueDecl *D, const StoreMatch &M) {
  Plan &P = Callees.plan();
  const Expr *Initializer = initializerOf(D);
  std::optional<std::vector<const Expr *>> Elements = elementsOf(Initializer);
  bool IsMap = M.By->Of->Store == StoreForm::Map;
  if (Elements ? Elements->empty() : IsMap && isBlank(Initializer, Make.Ctx))
    return;
  Rule R = *M.By->Of;
  auto Skip = [&](const Twine &Why) {
    skip(*M.By->Of, D->getLocation(), D, Why);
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
  if (std::optional<Fault> Missing = findMissingField(R, Element, Make.Ctx)) {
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
    std::optional<std::string> Key = keyOfElement(Each, R, Make.Ctx);
    // Before the end, an element of zeros may be the one whose number is 0.
    if (isTerminator(Each, R, Make.Ctx) &&
        (!Key || Key->empty() || Each == Elements->back()))
      continue;
    std::optional<bool> Holds = holdsForElement(Each, R, Make.Ctx);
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
