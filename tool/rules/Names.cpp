#include "rules/Names.h"
#include "internal/selection.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace tasktrail::rules {

StringRef simpleName(const NamedDecl *D) {
  if (const IdentifierInfo *Identifier = D->getIdentifier())
    return Identifier->getName();
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return simpleName(cast<CXXMethodDecl>(D)->getParent());
  if (const auto *Tag = dyn_cast<TagDecl>(D))
    if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
      return Alias->getName();
  if (D->getDeclName().getNameKind() == DeclarationName::CXXOperatorName)
    return D->getASTContext().Idents.get(D->getNameAsString()).getName();
  return "";
}

static const NamedDecl *enclosing(const NamedDecl *D) {
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      return Named;
  return nullptr;
}

static bool mayBeLeftOut(const NamedDecl *D) {
  const auto *Namespace = dyn_cast<NamespaceDecl>(D);
  return Namespace &&
         (Namespace->isInline() || Namespace->isAnonymousNamespace());
}

std::string ruleName(const NamedDecl *D) {
  std::string Text = simpleName(D).str();
  while ((D = enclosing(D)))
    if (!mayBeLeftOut(D))
      Text = (simpleName(D) + "::" + Text).str();
  return Text;
}

const NamespaceDecl *outermostNamespace(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Space->getCanonicalDecl();
  return Outermost;
}

static ArrayRef<TemplateArgument> ownTemplateArguments(const Decl *D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Class->getTemplateArgs().asArray();
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    if (const TemplateArgumentList *List = F->getTemplateSpecializationArgs())
      return List->asArray();
  return {};
}

SmallVector<TemplateArgument, 4> templateArguments(const NamedDecl *D) {
  SmallVector<TemplateArgument, 4> All;
  for (; D; D = enclosing(D))
    for (const TemplateArgument &Argument : ownTemplateArguments(D))
      if (Argument.getKind() == TemplateArgument::Pack)
        llvm::append_range(All, Argument.pack_elements());
      else
        All.push_back(Argument);
  return All;
}

static bool fitsPart(const NamedDecl *D, const Name::Part &Part) {
  // Most names differ in their first letter, which is quicker to see.
  StringRef Own = simpleName(D);
  if ((Part.Pattern[0] != '*' && !Own.starts_with(Part.Pattern[0])) ||
      !selection::matchGlob(Part.Pattern, Own))
    return false;
  if (Part.Argument.empty())
    return true;
  ArrayRef<TemplateArgument> Arguments = ownTemplateArguments(D);
  if (Part.Position >= Arguments.size() ||
      Arguments[Part.Position].getKind() != TemplateArgument::Type)
    return false;
  const TagDecl *Class = Arguments[Part.Position]
                             .getAsType()
                             .getNonReferenceType()
                             ->getAsTagDecl();
  return Class && isNamed(Class, Part.Argument);
}

bool isNamed(const NamedDecl *D, ArrayRef<Name::Part> Parts) {
  if (!D)
    return Parts.empty();
  if (!Parts.empty() && fitsPart(D, Parts.back()) &&
      isNamed(enclosing(D), Parts.drop_back()))
    return true;
  return mayBeLeftOut(D) && isNamed(enclosing(D), Parts);
}

const NamedDecl *outermostScope(const NamedDecl *D) {
  const NamedDecl *Outermost = nullptr;
  while ((D = enclosing(D)))
    Outermost = D;
  return Outermost ? cast<NamedDecl>(Outermost->getCanonicalDecl()) : nullptr;
}

bool mayNameWithin(const NamedDecl *Outermost, ArrayRef<Name::Part> Parts) {
  return Outermost
             ? mayBeLeftOut(Outermost) || fitsPart(Outermost, Parts.front())
             : Parts.size() == 1;
}

static const DeclContext *asScope(const NamedDecl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return Alias->getUnderlyingType()->getAsCXXRecordDecl();
  return dyn_cast<DeclContext>(D);
}

DeclContextLookupResult findMembers(const CXXRecordDecl *Class,
                                    DeclarationName Wanted) {
  if (!Class || !Class->hasDefinition())
    return {};
  DeclContextLookupResult Found = Class->getDefinition()->lookup(Wanted);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (Found.empty())
      Found = findMembers(Base.getType()->getAsCXXRecordDecl(), Wanted);
  return Found;
}

DeclContextLookupResult findMembers(const CXXRecordDecl *Class,
                                    StringRef Wanted) {
  if (!Class)
    return {};
  return findMembers(Class, &Class->getASTContext().Idents.get(Wanted));
}

bool hasMember(const CXXRecordDecl *Class, StringRef Wanted) {
  return !findMembers(Class, Wanted).empty();
}

const TypedefNameDecl *findAlias(const CXXRecordDecl *Class, StringRef Wanted) {
  for (const NamedDecl *Member : findMembers(Class, Wanted))
    return dyn_cast<TypedefNameDecl>(Member->getUnderlyingDecl());
  return nullptr;
}

QualType memberType(const CXXRecordDecl *Class, StringRef Wanted) {
  const TypedefNameDecl *Alias = findAlias(Class, Wanted);
  return Alias ? Alias->getUnderlyingType() : QualType();
}

const CXXRecordDecl *classOrTemplate(const CXXRecordDecl *Class) {
  const auto *Wanted = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  return Wanted && !Wanted->hasDefinition()
             ? Wanted->getSpecializedTemplate()->getTemplatedDecl()
             : Class;
}

static bool leadsTo(const DeclContext *Scope, ArrayRef<Name::Part> Parts,
                    const FunctionDecl *F) {
  IdentifierInfo *Word = &F->getASTContext().Idents.get(Parts.front().Pattern);
  const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
  const Decl *Template = F->getPrimaryTemplate();
  return llvm::any_of(Class ? findMembers(Class, Word) : Scope->lookup(Word),
                      [&](const NamedDecl *D) {
                        D = D->getUnderlyingDecl();
                        if (Parts.size() == 1)
                          return declaresSameEntity(D, Template ? Template : F);
                        const DeclContext *Inner = asScope(D);
                        return Inner && leadsTo(Inner, Parts.drop_front(), F);
                      });
}

bool resolvesTo(const FunctionDecl *F, ArrayRef<Name::Part> Parts) {
  return F->getASTContext().getLangOpts().CPlusPlus &&
         llvm::all_of(Parts,
                      [](const Name::Part &P) { return P.Argument.empty(); }) &&
         leadsTo(F->getTranslationUnitDecl(), Parts, F);
}

/// Qualified lookup, which goes on into bases, and into namespaces that are
/// anonymous or are used.
static SmallVector<NamedDecl *, 2> lookUp(const DeclContext *Scope,
                                          StringRef Name) {
  IdentifierInfo *Word = &Scope->getParentASTContext().Idents.get(Name);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
    return llvm::to_vector<2>(findMembers(Class, Word));
  SmallVector<NamedDecl *, 2> Found;
  llvm::SmallSetVector<const DeclContext *, 4> Scopes;
  Scopes.insert(Scope);
  for (size_t Next = 0; Found.empty() && Next != Scopes.size(); ++Next) {
    llvm::append_range(Found, Scopes[Next]->lookup(Word));
    for (const UsingDirectiveDecl *Used : Scopes[Next]->using_directives())
      Scopes.insert(Used->getNominatedNamespace());
  }
  return Found;
}

/// Whether the scope of \p D has a \p Name too, which could stand in its place.
static bool hasNeighbour(const NamedDecl *D, StringRef Name) {
  auto CouldStand = [IsScope = !isa<FunctionDecl>(D)](const NamedDecl *Other) {
    return !IsScope || !isa<ValueDecl>(Other);
  };
  do {
    if (llvm::any_of(lookUp(D->getDeclContext()->getRedeclContext(), Name),
                     CouldStand))
      return true;
    D = enclosing(D);
  } while (D && mayBeLeftOut(D));
  return false;
}

bool isNamedButForCase(const NamedDecl *D, ArrayRef<Name::Part> Parts) {
  if (!D || Parts.empty())
    return false;
  const NamedDecl *Around = enclosing(D);
  if (mayBeLeftOut(D) && isNamedButForCase(Around, Parts))
    return true;
  if (fitsPart(D, Parts.back()))
    return isNamedButForCase(Around, Parts.drop_back());
  StringRef Written = Parts.back().Pattern;
  return Written != simpleName(D) &&
         Written.equals_insensitive(simpleName(D)) &&
         (isNamed(Around, Parts.drop_back()) ||
          isNamedButForCase(Around, Parts.drop_back())) &&
         !hasNeighbour(D, Written);
}

/// Where the last part of \p Name is to be found. Leaves that part in \p Name.
static const DeclContext *takeScope(ASTContext &Ctx, StringRef &Name) {
  const DeclContext *Scope = Ctx.getTranslationUnitDecl();
  for (; Scope && Name.contains("::"); Name = Name.split("::").second)
    for (const NamedDecl *D :
         lookUp(std::exchange(Scope, nullptr), Name.split("::").first))
      if (const DeclContext *Inner = asScope(D->getUnderlyingDecl());
          Inner && !Inner->isFunctionOrMethod() &&
          !Inner->isTransparentContext())
        Scope = Inner;
  return Scope;
}

static bool isGlobal(const NamedDecl *D) {
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    return !F->getNumParams() && !F->isCXXInstanceMember() && !F->isDeleted();
  return isa<VarDecl, EnumConstantDecl>(D) && !D->isLocalExternDecl();
}

ValueDecl *findGlobal(ASTContext &Ctx, StringRef Name) {
  if (const DeclContext *Scope = takeScope(Ctx, Name))
    for (NamedDecl *D : lookUp(Scope, Name))
      if (isGlobal(D->getUnderlyingDecl()))
        return cast<ValueDecl>(D->getUnderlyingDecl()->getMostRecentDecl());
  return nullptr;
}

std::vector<std::string> globalsBeside(ASTContext &Ctx, StringRef Name) {
  StringRef Last = Name;
  const DeclContext *Scope = takeScope(Ctx, Last);
  std::vector<std::string> Names;
  SmallVector<DeclContext *, 4> Parts;
  if (Scope)
    const_cast<DeclContext *>(Scope)->collectAllContexts(Parts);
  for (const DeclContext *Part : Parts)
    for (const Decl *D : Part->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        Names.push_back(
            (Name.drop_back(Last.size()) + simpleName(Variable)).str());
  return Names;
}

static std::optional<unsigned> findByName(const FunctionDecl *F,
                                          StringRef Wanted) {
  for (const FunctionDecl *Redeclaration : F->redecls())
    for (auto [Index, Parameter] : llvm::enumerate(Redeclaration->parameters()))
      if (simpleName(Parameter) == Wanted)
        return Index;
  return std::nullopt;
}

std::optional<unsigned> findParameter(const FunctionDecl *F, const Value &V) {
  if (V.From == Value::Root::Parameter) {
    if (std::optional<unsigned> Index = findByName(F, V.Name))
      return Index;
    // An instantiation has the names of just one of its template's
    // declarations. Positions carry over unless a pack comes first.
    const FunctionDecl *Pattern =
        F->getTemplateInstantiationPattern(/*ForDefinition=*/false);
    if (Pattern && Pattern->getNumParams() == F->getNumParams())
      return findByName(Pattern, V.Name);
    return std::nullopt;
  }
  int Count = F->getNumParams();
  int Index = V.Index < 0 ? Count + V.Index : V.Index;
  if (V.From != Value::Root::Position || Index < 0 || Index >= Count)
    return std::nullopt;
  return Index;
}

} // namespace tasktrail::rules
