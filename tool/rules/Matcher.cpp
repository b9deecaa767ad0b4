#include "rules/Matcher.h"
#include "internal/selection.h"
#include "rules/Factories.h"
#include "rules/Paths.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace tasktrail::rules {

/// A constructor may be named as `ns::C::C` or as `ns::C`.
static bool namesConstructorOf(const CXXRecordDecl *Class, const Name &N) {
  ArrayRef<Name::Part> Parts = N.Parts;
  return Parts.back().Pattern == simpleName(Class) &&
         (isNamed(Class, Parts) || isNamed(Class, Parts.drop_back()));
}

static bool namesMethodOf(const CXXRecordDecl *Class, const Name &N) {
  return isNamed(Class, ArrayRef(N.Parts).drop_back()) &&
         !namesConstructorOf(Class, N);
}

/// Whether the file so far has declared what the rule's preset asks for.
static bool appliesIn(const Rule &R, ASTContext &Ctx) {
  return R.OnlyWith.empty() || !Ctx.getTranslationUnitDecl()
                                    ->lookup(&Ctx.Idents.get(R.OnlyWith))
                                    .empty();
}

static bool names(const FunctionDecl *F, const Target &T) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    return !Constructor->isCopyOrMoveConstructor() &&
           namesConstructorOf(Constructor->getParent(), T.Function);
  return isNamed(F, T.Function.Parts) ||
         (!T.Of->isPreset() && resolvesTo(F, T.Function.Parts));
}

/// The first of \p Class and its bases that passes \p Test.
static const CXXRecordDecl *
findInHierarchy(const CXXRecordDecl *Class,
                llvm::function_ref<bool(const CXXRecordDecl *)> Test) {
  if (!Class || Test(Class))
    return Class;
  if (Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Found =
              findInHierarchy(Base.getType()->getAsCXXRecordDecl(), Test))
        return Found;
  return nullptr;
}

/// The name in the rule that a lambda's annotation makes. The annotation's
/// place tells which lambda is meant.
constexpr StringRef AnnotatedLambda = "*::operator()";

/// After a lambda's parameters, Clang gives the attribute to the type.
static SmallVector<const SwiftAttrAttr *, 1>
annotationsOf(const FunctionDecl *F) {
  SmallVector<const SwiftAttrAttr *, 1> Found(
      F->getMostRecentDecl()->specific_attrs<SwiftAttrAttr>());
  if (!isLambdaCallOperator(F) || !F->getTypeSourceInfo())
    return Found;
  for (TypeLoc Part = F->getTypeSourceInfo()->getTypeLoc();
       Part && !Part.getAs<FunctionTypeLoc>(); Part = Part.getNextTypeLoc())
    if (auto Attributed = Part.getAs<AttributedTypeLoc>())
      if (const auto *Note = Attributed.getAttrAs<SwiftAttrAttr>())
        Found.push_back(Note);
  return Found;
}

void Matcher::indexNewTargets() {
  for (; Indexed != Set.Targets.size(); ++Indexed) {
    const Target &T = Set.Targets[Indexed];
    StringRef Last = T.Function.Parts.back().Pattern;
    WildcardsByScope.clear();
    if (T.Plays == Role::Wait && T.Of->InDestructor)
      Destructors.push_back(&T);
    else if (Last.contains('*'))
      Wildcards.push_back(&T);
    else
      ByName[Last].push_back(&T);

    const std::optional<Value> &Instance = T.Of->Instance;
    bool IsPerObjectAdd = T.Plays == Role::Add && Instance &&
                          Instance->From == Value::Root::This &&
                          Instance->Steps.empty();
    if (IsPerObjectAdd ||
        (T.Plays == Role::Run && (!T.Of->RunsOn || T.Of->Carries)))
      PerObject.push_back(&T);
  }
  for (; IndexedStores != Set.Stores.size(); ++IndexedStores) {
    StringRef Last = Set.Stores[IndexedStores].Function.Parts.back().Pattern;
    StoreNames.insert(Last);
    HasStoreWildcard |= Last.contains('*');
  }
}

/// A copy, since matching may load declarations and so come back here. A user's
/// name may start from an alias, and so lead anywhere.
SmallVector<const Target *, 4> Matcher::wildcardsFor(const FunctionDecl *F) {
  const NamedDecl *Scope = outermostScope(F);
  auto [Entry, IsNew] = WildcardsByScope.try_emplace(Scope);
  if (IsNew)
    for (const Target *T : Wildcards)
      if (!T->Of->isPreset() || mayNameWithin(Scope, T->Function.Parts))
        Entry->second.push_back(T);
  return Entry->second;
}

void Matcher::matchByName(const FunctionDecl *F, Matches &Found) {
  readAnnotations(F);
  indexNewTargets();
  StringRef Own = simpleName(F);
  auto IsMeant = [&](const Target *T) {
    SourceLocation Written = T->Function.Text == AnnotatedLambda
                                 ? annotationLocation(T->Function.Where.In)
                                 : SourceLocation();
    if (Written.isInvalid())
      return names(F, *T);
    return llvm::any_of(annotationsOf(F), [&](const SwiftAttrAttr *Note) {
      return Note->getLocation() == Written;
    });
  };
  auto Try = [&](const Target *T) {
    bool IsKnown =
        llvm::any_of(Found, [&](const Match &M) { return M.By == T; });
    if (!IsKnown && IsMeant(T) && appliesIn(*T->Of, F->getASTContext()))
      Found.push_back({T->Plays, T, F});
  };
  if (auto Entry = ByName.find(Own); Entry != ByName.end())
    llvm::for_each(Entry->second, Try);
  for (const Target *T : wildcardsFor(F))
    if (selection::matchGlob(T->Function.Parts.back().Pattern, Own))
      Try(T);

  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    for (const CXXMethodDecl *Overridden : Method->overridden_methods())
      matchByName(Overridden, Found);
}

bool StoreMatch::hasInstances() const {
  const auto *Variable = dyn_cast<VarDecl>(Named);
  const auto *Accessor = dyn_cast<FunctionDecl>(Named);
  if (Accessor)
    Variable = dyn_cast_or_null<VarDecl>(accessedBy(Accessor));
  return Named->isCXXInstanceMember() || isa<FieldDecl>(Named) ||
         !templateArguments(Named).empty() ||
         (Accessor && Accessor->getNumParams()) ||
         (Variable && Variable->getStorageDuration() != SD_Static);
}

SmallVector<StoreMatch, 1>
Matcher::matchStore(ArrayRef<const NamedDecl *> Names, StoreForm Form) {
  SmallVector<StoreMatch, 1> Found;
  indexNewTargets();
  if (!HasStoreWildcard && llvm::none_of(Names, [&](const NamedDecl *D) {
        return StoreNames.contains(simpleName(D));
      }))
    return Found;
  for (const Target &T : Set.Stores) {
    if (T.Of->Store != Form)
      continue;
    const auto *Named = llvm::find_if(Names, [&](const NamedDecl *D) {
      return isNamed(D, T.Function.Parts);
    });
    if (Named != Names.end() && appliesIn(*T.Of, (*Named)->getASTContext()) &&
        llvm::none_of(Found, [&](const StoreMatch &Earlier) {
          return Earlier.By->Of->Title == T.Of->Title ||
                 Earlier.By->Of->isPreset() != T.Of->isPreset();
        }))
      Found.push_back({&T, *Named});
  }
  return Found;
}

const Target *Matcher::derive(const Target &From, Rule R) {
  return &Derived.emplace_back(
      Target{From.Plays, From.Function, &Set.Rules.emplace_back(std::move(R))});
}

/// A map that is a member ends with its object, unless that only points to it.
void Matcher::matchMemberMaps(const CXXDestructorDecl *F, Matches &Found) {
  if (llvm::none_of(Set.Stores, [](const Target &T) {
        return T.Of->Store == StoreForm::Map;
      }))
    return;
  for (const Decl *Member : F->getParent()->decls()) {
    const auto *Named = dyn_cast<ValueDecl>(Member);
    if (!Named)
      continue;
    for (const StoreMatch &M : matchStore(Named, StoreForm::Map)) {
      const auto *Accessor = dyn_cast<FunctionDecl>(Named);
      const auto *Field =
          dyn_cast_or_null<FieldDecl>(Accessor ? accessedBy(Accessor) : Named);
      const RecordDecl *Held =
          Field ? Field->getType()->getAsRecordDecl() : nullptr;
      if (!Held || Field->getParent() != F->getParent() ||
          simpleName(Held) == "shared_ptr")
        continue;
      Rule R = *M.By->Of;
      std::string Name = Field->getName().str();
      R.Instance = {Value::Root::This, 0,      "", {{Name, /*IsArrow=*/true}},
                    "this->" + Name,   R.Where};
      Found.push_back({Role::Reset, derive(*M.By, std::move(R)), F});
    }
  }
}

void Matcher::matchDestructor(const CXXDestructorDecl *F, Matches &Found) {
  if (F->isTrivial())
    return;
  indexNewTargets();
  for (const Target *T : PerObject)
    if (namesMethodOf(F->getParent(), T->Function))
      Found.push_back(
          {T->Plays == Role::Add ? Role::Reset : Role::Forget, T, F});
  matchMemberMaps(F, Found);
  for (const Target *T : Destructors)
    if (isNamed(F->getParent(), T->Function.Parts))
      Found.push_back({Role::Wait, T, F});
}

/// A constructor that has the parameter that a rule is about.
static const FunctionDecl *constructorFor(const CXXRecordDecl *Class,
                                          const Rule &R) {
  if (!R.Subject && R.Values.empty())
    return nullptr;
  for (const Decl *Member : Class->getDefinition()->decls())
    if (const auto *F =
            dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction()))
      if (findParameter(F, R.Subject ? *R.Subject : R.Values.front()))
        return F;
  return nullptr;
}

std::optional<unsigned> Match::parameter(const FunctionDecl *F,
                                         const Value &V) const {
  std::optional<unsigned> Index;
  if (V.From == Value::Root::Parameter)
    Index = findParameter(Named, V);
  if (!Index)
    Index = findParameter(F, V);
  if (Index && V.Index >= 0)
    *Index += Offset;
  return Index && *Index >= Offset && *Index < F->getNumParams() ? Index
                                                                 : std::nullopt;
}

std::optional<TemplateArgument> Match::templateArgument(const FunctionDecl *F,
                                                        const Value &V) const {
  const NamedDecl *From = F;
  if (IsFactory && V.OfClass)
    From = findProduct(F).Class;
  else if (V.OfClass)
    From = dyn_cast<CXXRecordDecl>(Named->getDeclContext());
  auto Arguments = templateArguments(From);
  if (size_t(V.Index) >= Arguments.size())
    return std::nullopt;
  return Arguments[V.Index];
}

void Matcher::matchFactory(const FunctionDecl *F, Matches &Found) {
  if (!F->isTemplateInstantiation() ||
      llvm::none_of(Set.Factories,
                    [&](const Name &N) { return isNamed(F, N.Parts); }))
    return;
  auto [Class, Offset] = findProduct(F);
  // The factory's body may be the first to need the class instantiated.
  const CXXRecordDecl *Written = classOrTemplate(Class);
  if (!Written || !Written->hasDefinition())
    return;
  for (const Decl *Member : Written->getDefinition()->decls())
    readAnnotations(Member);
  indexNewTargets();

  const CXXRecordDecl *Copied = F->getNumParams() == Offset + 1
                                    ? F->getParamDecl(Offset)
                                          ->getType()
                                          .getNonReferenceType()
                                          ->getAsCXXRecordDecl()
                                    : nullptr;
  if (declaresSameEntity(Copied, Class))
    return;
  for (const Target *T : ByName.lookup(simpleName(Class))) {
    if (!namesConstructorOf(Class, T->Function))
      continue;
    const FunctionDecl *Named = constructorFor(Written, *T->Of);
    if (!Named)
      Named = F;
    if (T->Plays == Role::Spawn && T->Of->Form == SpawnForm::Callable)
      Found.push_back({Role::Spawn, T, Named, /*IsFactory=*/true, Offset});
    else if (T->Plays == Role::Spawn || T->Plays == Role::SpawnThrough)
      Found.push_back(
          {Role::SpawnThrough, T, Named, /*IsFactory=*/true, Offset});
    else if (T->Plays == Role::Add || T->Plays == Role::AddThrough)
      Found.push_back({Role::AddThrough, T, Named, /*IsFactory=*/true, Offset});
  }
}

SmallVector<Match, 1> Matcher::match(const FunctionDecl *F) {
  SmallVector<Match, 1> Found;
  if (F->isTemplated() || F->isInvalidDecl() || F->isConsteval() ||
      isa<CXXDeductionGuideDecl>(F))
    return Found;
  // Only the builtins that stand for library functions become calls.
  if (unsigned ID = F->getBuiltinID())
    if (!F->getASTContext().BuiltinInfo.isPredefinedLibFunction(ID))
      return Found;

  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(F)) {
    matchDestructor(Destructor, Found);
    return Found;
  }
  matchByName(F, Found);
  matchFactory(F, Found);
  SmallVector<Match, 1> Ordered;
  for (bool Presets : {false, true})
    llvm::copy_if(Found, std::back_inserter(Ordered), [&](const Match &M) {
      return M.rule().isPreset() == Presets;
    });
  return Ordered;
}

/// Users derive from classes such as QObject and QRunnable, which are no pools
/// for all that a preset names their methods.
static bool givesWorkTo(const CXXRecordDecl *Class, const Target &T) {
  return T.Of->Form == SpawnForm::Callable && !T.Of->StartsThread &&
         llvm::any_of(Class->decls(), [&](const Decl *Member) {
           const FunctionDecl *F = Member->getAsFunction();
           return F && F->isCXXInstanceMember() && isNamed(F, T.Function.Parts);
         });
}

bool Matcher::isPool(const CXXRecordDecl *Class) {
  return findInHierarchy(Class, [&](const CXXRecordDecl *Candidate) {
    for (const Decl *Member : Candidate->decls())
      readAnnotations(Member);
    return llvm::any_of(Set.Targets, [&](const Target &T) {
      if (T.Plays != Role::Spawn)
        return false;
      if (namesMethodOf(Candidate, T.Function))
        return !T.Of->isPreset() || givesWorkTo(Candidate, T);
      return !T.Of->isPreset() &&
             llvm::any_of(Candidate->decls(), [&](const Decl *Member) {
               const auto *F =
                   dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction());
               return F && resolvesTo(F, T.Function.Parts);
             });
    });
  });
}

const CXXRecordDecl *Matcher::findRunner(const CXXRecordDecl *Class,
                                         const Rule &R) {
  return findInHierarchy(Class, [&](const CXXRecordDecl *Candidate) {
    return llvm::any_of(Set.Targets, [&](const Target &T) {
      return T.Of == &R && T.Plays == Role::Run &&
             namesMethodOf(Candidate, T.Function);
    });
  });
}

const Value *Matcher::findCarriedState(const CXXRecordDecl *Class) const {
  // Each implementation of a library has a rule, and members of its own.
  for (const Target &T : Set.Targets)
    if (Class && T.Of->Carries && namesMethodOf(Class, T.Function) &&
        hasMember(Class, T.Of->RunsOn->Steps[0].Member))
      return &*T.Of->RunsOn;
  return nullptr;
}

/// The macros of tasktrail/annotations.h expand to the text
/// "tasktrail SECTION KEY FIELDS", where KEY would name the function.
void Matcher::readAnnotations(const Decl *D) {
  const FunctionDecl *F = D->getAsFunction();
  if (!F)
    return;
  for (const SwiftAttrAttr *Note : annotationsOf(F)) {
    StringRef Text = Note->getAttribute();
    if (!Text.consume_front("tasktrail "))
      continue;
    auto [Section, Rest] = Text.split(' ');
    auto [Key, Fields] = Rest.split(' ');
    bool IsLambda = isLambdaCallOperator(F);
    std::string Function = IsLambda ? AnnotatedLambda.str() : ruleName(F);
    std::string Yaml = (Section + ": {" + Key + ": '" + Function + "'" +
                        (Fields.empty() ? "" : ", ") + Fields + "}")
                           .str();
    unsigned Place = IsLambda ? Note->getLocation().getRawEncoding() : 0;
    if (!Annotations.insert(Yaml + std::to_string(Place)).second)
      continue;
    parseRules({"<annotation>", Yaml}, Set);
    AnnotationLocations[&Set.Sources.back()] = Note->getLocation();
  }
}

} // namespace tasktrail::rules
