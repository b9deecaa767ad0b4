#include "plugin/ast/Stores.h"
#include "plugin/ast/Constants.h"
#include "plugin/ast/Facts.h"
#include "plugin/ast/Initializers.h"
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
  auto [Entry, IsNew] =
      Planned.try_emplace({M.By, M.Named->getCanonicalDecl(), false});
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

static const CXXRecordDecl *classOf(const ParmVarDecl *Parameter) {
  return Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
}

static bool isCalled(const CXXRecordDecl *Class, StringRef Name) {
  return Class && simpleName(Class).contains_insensitive(Name);
}

static bool isIterator(const ParmVarDecl *Parameter) {
  return isCalled(classOf(Parameter), "iterator") ||
         hasMember(classOf(Parameter), "iterator_category");
}

/// The rule's key, where the map's own is \p Start and then its \p Field.
static std::vector<Value> keyFrom(const Rule &R, Value Start, StringRef Field,
                                  bool IsArrow = false) {
  if (!Field.empty()) {
    Start.Steps.push_back({Field.str(), IsArrow});
    Start.Text += ((IsArrow ? "->" : ".") + Field).str();
  }
  std::vector<Value> Key = R.Values;
  for (Value &Part : Key)
    if (Part.From == Value::Root::Element) {
      Value Whole = Start;
      llvm::append_range(Whole.Steps, Part.Steps);
      Whole.Text += Part.Steps.empty() ? "" : Part.Text;
      Part = std::move(Whole);
    }
  return Key;
}

/// Says in \p R where the keys of a call of \p Method are. Returns false if
/// they cannot be read.
static bool findKeys(const CXXMethodDecl *Method, Effect Does, Rule &R) {
  auto From = [&](Value::Root Root, std::string Text, int Index = 0) {
    return Value{Root, Index, "", {}, std::move(Text), R.Where};
  };
  bool HasPairs = hasMember(Method->getParent(), "mapped_type") ||
                  hasMember(Method->getParent(), "operator[]");
  StringRef First = HasPairs ? "first" : "";
  if (Does == Effect::Clear) {
    R.Entries = From(Value::Root::This, "this");
    R.Values = keyFrom(R, From(Value::Root::Element, ""), First);
    return true;
  }

  // An iterator comes first as a hint, or as the start of a range.
  ArrayRef<ParmVarDecl *> Given = Method->parameters();
  int Index = Given.size() > 1 && isIterator(Given[0]);
  if (Given.empty() || (Index && isIterator(Given[1])) ||
      isCalled(classOf(Given[Index]), "piecewise_construct"))
    return false;
  Value Argument =
      From(Value::Root::Position, "$" + std::to_string(Index), Index);
  const CXXRecordDecl *Class = classOf(Given[Index]);
  if (isCalled(Class, "initializer_list")) {
    R.Entries = Argument;
    R.Values = keyFrom(R, From(Value::Root::Element, ""), First);
  } else if (isIterator(Given[Index])) {
    R.Values = keyFrom(R, Argument, First, /*IsArrow=*/true);
  } else {
    bool IsPair = Does == Effect::Insert && Given.size() == Index + 1U &&
                  hasMember(Class, "first");
    R.Values = keyFrom(R, Argument, IsPair ? "first" : "");
  }
  return true;
}

static DuplicatePolicy policyOf(const CXXMethodDecl *Method, Effect Does) {
  const CXXRecordDecl *Map = Method->getParent();
  if (isCalled(Map, "multi"))
    return DuplicatePolicy::Both;
  // Qt's maps have a `take`, and their `insert` and `emplace` replace.
  return Does == Effect::Assign || hasMember(Map, "take")
             ? DuplicatePolicy::LastWins
             : DuplicatePolicy::FirstWins;
}

void Stores::noteMapCall(const Change &Made, const StoreMatch &M,
                         const Decl *Owner) {
  Call Site(Made.At);
  const auto *Method = cast<CXXMethodDecl>(Site.Callee);
  bool Adds = Made.Does == Effect::Assign || Made.Does == Effect::Insert;
  bool IsOneOfMany = Made.IsNested || M.hasInstances();
  std::tuple Key(M.By, Method->getCanonicalDecl(), IsOneOfMany);
  if (!Planned.count(Key)) {
    Rule R = *M.By->Of;
    if (!findKeys(Method, Made.Does, R))
      return skip(*M.By->Of, Made.At->getExprLoc(), Owner,
                  "this '" + simpleName(Method) + "' is given no key");
    R.RemoveKey = R.Values;
    if (!R.HasPolicy)
      R.Policy = policyOf(Method, Made.Does);
    if (IsOneOfMany)
      R.Instance = {Value::Root::This, 0, "", {}, "this", R.Where};
    Planned[Key] =
        Callees.addUntagged({Adds ? Role::Add : Role::Remove,
                             Callees.matcher().derive(*M.By, R), Method});
  }
  unsigned Index = Planned[Key];
  const Match &Derived = Callees.matches(Index).front();
  CallFacts &Facts =
      Callees.plan().Facts[{Site.location(), Callees.tagAlways(Method)}];
  Facts.OnMaps.insert(Index);
  Followed[Made.At].insert(Index);
  if (Adds)
    for (std::string &Constant : constantValues(Site, Derived))
      Facts.ConstantValues[&Derived.rule()].insert(std::move(Constant));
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
  if (IsMap) {
    bool HasPairs = hasMember(Element->getAsCXXRecordDecl(), "first");
    R.Values = keyFrom(R, {Value::Root::Element, 0, "", {}, "", R.Where},
                       HasPairs ? "first" : "");
    if (!R.HasPolicy)
      R.Policy = isCalled(D->getType()->getAsCXXRecordDecl(), "multi")
                     ? DuplicatePolicy::Both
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
    const char *Why = !Key     ? "the element's key is not a constant"
                      : !Holds ? "the element's condition is not a constant"
                               : "";
    SourceLocation Where = Each->getBeginLoc();
    P.Listed.push_back(
        {Derived, (Where.isValid() ? Where : D->getLocation()).getRawEncoding(),
         functionName(D), Key, Why});
  }
}

} // namespace tasktrail::plugin
