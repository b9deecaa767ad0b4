// A method such as `emplace` builds the key from whatever it is given, and to
// build it in the probe as well would run the user's conversion twice. So such
// a key is read after the call, through the iterator that the call returns.

#include "plugin/ast/MapRules.h"
#include "plugin/ast/Constants.h"
#include "plugin/ast/Initializers.h"
#include "plugin/ast/Misfit.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

using Effect = Change::Effect;

static Value valueFrom(Value::Root Root, std::string Text, const Rule &R,
                       int Index = 0) {
  return {Root, Index, "", {}, std::move(Text), R.Where};
}

/// The rule's key, where the map's own is \p Start, or else its `first`.
static std::vector<Value> keyFrom(const Rule &R, Value Start, bool InPair,
                                  bool IsArrow = false) {
  if (InPair) {
    Start.Steps.push_back({"first", IsArrow});
    Start.Text += IsArrow ? "->first" : ".first";
  } else if (IsArrow) {
    Start.Steps.push_back({"", IsArrow});
    Start.Text = "(*" + Start.Text + ")";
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

std::vector<Value> keyInElement(const Rule &R, bool HasPairs) {
  return keyFrom(R, valueFrom(Value::Root::Element, "", R), HasPairs);
}

bool usesWholeKey(const Rule &R) {
  return llvm::any_of(R.Values, [](const Value &V) {
    return V.From == Value::Root::Element && V.Steps.empty();
  });
}

bool isKeyAsWritten(const Expr *Given, const MapType &Map) {
  QualType T = Given->getType();
  if (Map.Key.isNull() || (T->isIntegralOrEnumerationType() &&
                           Map.Key->isIntegralOrEnumerationType()))
    return true;
  return holdsTextAsGiven(Map.Key) &&
         (areSame(T, Map.Key) ||
          (isPlainText(T) && !Map.Key->isArithmeticType()));
}

/// A library's maps and multimaps may have their methods in one base class, so
/// this goes by the class of the object.
static bool isMultimap(const CXXRecordDecl *Class) {
  if (isCalled(Class, "multimap") || isCalled(Class, "multiset") ||
      isCalled(Class, "multihash"))
    return true;
  return Class && Class->hasDefinition() &&
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return isMultimap(Base.getType()->getAsCXXRecordDecl());
         });
}

MapMethod::MapMethod(const Change &Made)
    : Map(MethodCall(Made.At).Method->getParent()),
      Method(MethodCall(Made.At).Method), Does(Made.Does),
      IsMultimap(
          isCalled(Map.Class, "multi") ||
          isMultimap(MethodCall(Made.At).Object->getBestDynamicClassType())),
      Start(Method->getNumParams() > 1 &&
            isIterator(Method->getParamDecl(0)->getType())),
      Given(Method->parameters().drop_front(Start)) {}

bool MapMethod::adds() const {
  return Does == Effect::Assign || Does == Effect::Insert;
}

Value MapMethod::argument(const Rule &R) const {
  return valueFrom(Value::Root::Position, "$" + std::to_string(Start), R,
                   Start);
}

bool MapMethod::isGivenPair() const {
  return Does == Effect::Insert && Given.size() == 1 &&
         (Map.HasPairs || Map.Key.isNull()) &&
         simpleName(Method) != "try_emplace" &&
         !fieldType(Given[0]->getType(), "first").isNull();
}

/// Whether the first parameter takes its type from the call, and not from the
/// map.
bool MapMethod::isDeduced() const {
  const FunctionTemplateDecl *Template = Method->getPrimaryTemplate();
  ArrayRef<ParmVarDecl *> Written;
  if (Template)
    Written = Template->getTemplatedDecl()->parameters();
  return !Map.Key.isNull() && Start < Written.size() &&
         Written[Start]->getType()->isDependentType();
}

/// Whether no one argument stands for the key.
bool MapMethod::isMadeOfSeveral() const {
  return Given.empty() || (isDeduced() && !Map.HasPairs && Given.size() > 1) ||
         isCalled(
             Given[0]->getType().getNonReferenceType()->getAsCXXRecordDecl(),
             "piecewise_construct");
}

bool MapMethod::returnsPlace() const {
  QualType Result = Method->getReturnType();
  QualType First = fieldType(Result, "first");
  return adds() && Map.iteratesKeys() && !Result->isReferenceType() &&
         !Method->isOverloadedOperator() && hasMember(Map.Class, "end") &&
         isIterator(First.isNull() ? Result : First);
}

DuplicatePolicy MapMethod::policy() const {
  if (IsMultimap)
    return DuplicatePolicy::Both;
  // Qt's maps have a `take`, and their `insert` and `emplace` replace.
  return Does == Effect::Assign || hasMember(Map.Class, "take")
             ? DuplicatePolicy::LastWins
             : DuplicatePolicy::FirstWins;
}

bool MapMethod::keepsExisting() const {
  return Does == Effect::Insert && (policy() == DuplicatePolicy::FirstWins ||
                                    simpleName(Method) == "try_emplace");
}

bool MapMethod::removesSome() const {
  if (!IsMultimap || Does != Effect::Erase || Start || Given.empty())
    return false;
  StringRef Name = simpleName(Method);
  // Qt's `remove` may be given a value too.
  return isIterator(Given[0]->getType()) || Name.ends_with("extract") ||
         Name == "take" || (Name == "remove" && Given.size() > 1);
}

static const CXXMethodDecl *findMethod(const CXXRecordDecl *Class,
                                       StringRef Name) {
  DeclContextLookupResult Found = findMembers(Class, Name);
  return Found.empty()
             ? nullptr
             : dyn_cast<CXXMethodDecl>(Found.front()->getUnderlyingDecl());
}

/// Two threads could both find a concurrent map empty. A method with no body in
/// this file may have none in the program.
static bool tellsIfEmpty(const CXXRecordDecl *Map) {
  const auto *Empty = findMethod(Map, "empty");
  return Empty && Empty->isConst() && !Empty->getNumParams() &&
         Empty->getReturnType()->isBooleanType() &&
         (Empty->isDefined() ||
          (Empty->getTemplateInstantiationPattern() &&
           Empty->getTemplateInstantiationPattern()->isDefined())) &&
         !isCalled(Map, "concurrent");
}

std::string MapMethod::describeKeys(Rule &R, bool MayBeUnseen) const {
  if (!R.HasPolicy)
    R.Policy = policy();
  R.ResetsIfEmpty = MayBeUnseen && adds() && tellsIfEmpty(Map.Class);
  auto Read = [&](std::vector<Value> Key) {
    R.RemoveKey = R.Values = std::move(Key);
    return "";
  };
  auto ReadAfter = [&] {
    R.KeyInResult = true;
    return Read(keyInElement(R, Map.HasPairs));
  };
  std::string Call = ("this '" + simpleName(Method) + "'").str();
  if (Does == Effect::Clear) {
    R.Entries = valueFrom(Value::Root::This, "this", R);
    return Read(keyInElement(R, Map.HasPairs));
  }
  // An iterator comes first as a hint, or as the start of a range.
  if (Start && isIterator(Given[0]->getType()))
    return Call + " is given no key";
  if (isMadeOfSeveral())
    return returnsPlace() ? ReadAfter() : Call + " is given no key";

  QualType Type = Given[0]->getType().getNonReferenceType();
  if (isCalled(Type->getAsCXXRecordDecl(), "initializer_list")) {
    R.Entries = argument(R);
    return Read(keyInElement(R, Map.HasPairs));
  }
  // A remove ends every add of its key, so it is true only of the last entry.
  if (removesSome()) {
    if (!Map.looksUpUnseen() || !(isIterator(Type) || areSame(Type, Map.Key)))
      return EntryUnknown.str();
    R.Subject = argument(R);
  }
  if (isIterator(Type))
    return Read(keyFrom(R, argument(R), Map.HasPairs, /*IsArrow=*/true));
  if (isGivenPair())
    Type = fieldType(Type, "first");
  bool IsConverted = isDeduced() && !areSame(Type, Map.Key) &&
                     !(isPlainText(Type) && isPlainText(Map.Key));
  // A value's constructor may add to its own map, which is then still empty.
  if ((IsConverted || (R.ResetsIfEmpty && isDeduced())) && returnsPlace())
    return ReadAfter();
  // A transparent lookup takes any kind of string for an equal key.
  if (IsConverted &&
      !(isText(Type) && isText(Map.Key) && holdsTextAsGiven(Map.Key)))
    return Call + " converts the key to " +
           quoted(Map.Key.getCanonicalType(), Method->getASTContext()) +
           ", and does not return its place";
  return Read(keyFrom(R, argument(R), isGivenPair()));
}

bool MapMethod::endsInnerMaps() const {
  return Does != Effect::Insert && Map.inner();
}

bool MapMethod::describeInnerKeys(Rule &R) const {
  R.RemoveKey = keyInElement(R, /*HasPairs=*/true);
  if (Does == Effect::Clear) {
    R.Empties = InnerMaps::All;
    return true;
  }
  if (Given.empty())
    return false;
  R.Subject = argument(R);
  QualType Type = Given[0]->getType().getNonReferenceType();
  R.Empties = isIterator(Type) ? InnerMaps::AtIterator : InnerMaps::AtKey;
  if (isIterator(Type))
    return !Start;
  return Map.looksUpUnseen() && !IsMultimap && areSame(Type, Map.Key);
}

const Expr *MapMethod::writtenKey(const Call &Site) const {
  if (isMadeOfSeveral())
    return nullptr;
  const Expr *Key = Site.Arguments[Start];
  if (isGivenPair())
    Key = fieldOf(Key, Value::Step{"first"}, Variables::Constant);
  return Key && isKeyAsWritten(Key, Map)
             ? convertInteger(Key, Map.Key, Method->getASTContext())
             : nullptr;
}

std::vector<std::string> MapMethod::constantKeys(const Call &Site,
                                                 const Rule &R,
                                                 const Match &Derived) const {
  if (!Derived.rule().KeyInResult)
    return Map.Key.isNull() || !usesWholeKey(R) || holdsTextAsGiven(Map.Key)
               ? constantValues(Site, Derived)
               : std::vector<std::string>();
  const Expr *Written = writtenKey(Site);
  std::optional<std::string> Key =
      Written && usesWholeKey(R)
          ? keyOfElement(Written, R, Site.Callee->getASTContext())
          : std::nullopt;
  return Key ? std::vector{*Key} : std::vector<std::string>();
}

static const Expr *secondOfPair(const Expr *Pair) {
  Call Made(const_cast<Expr *>(origin(Pair)));
  return Made.Callee && simpleName(Made.Callee).ends_with("pair") &&
                 Made.Arguments.size() == 2
             ? Made.Arguments[1]
             : nullptr;
}

bool MapMethod::addsFilledMap(const Call &Site, const Expr *Assigned) const {
  if (!adds() || !Map.inner() || Given.empty())
    return false;
  return Assigned ? !isBlank(Assigned, Method->getASTContext())
                  : !addsBlank(Site);
}

/// What `std::piecewise_construct` is given for a value with no arguments.
static bool isEmptyTuple(QualType T) {
  const auto *Tuple = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  return Tuple && Tuple->isInStdNamespace() && simpleName(Tuple) == "tuple" &&
         !Tuple->getTemplateArgs()[0].pack_size();
}

bool MapMethod::addsBlank(const Call &Site) const {
  if (Given.empty() ||
      (Given.size() == 1 && simpleName(Method) == "try_emplace"))
    return true;
  const Expr *Mapped = Site.Arguments.back();
  if (isGivenPair())
    Mapped = secondOfPair(Mapped);
  return Mapped && (isEmptyTuple(Mapped->getType()) ||
                    isBlank(Mapped, Method->getASTContext()));
}

} // namespace tasktrail::plugin
