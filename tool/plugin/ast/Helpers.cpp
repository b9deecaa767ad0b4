#include "plugin/ast/Helpers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace tasktrail::plugin {

// Enough for a field, its alias, the class, its constructor and what that uses.
constexpr unsigned MaxSteps = 6;
constexpr size_t MaxHelpers = 400;

namespace {

class Search {
public:
  explicit Search(ASTContext &Ctx) : Ctx(Ctx) {}

  void addScopesAround(const DeclContext *Scope);
  void add(const NamedDecl *D);
  void step();
  std::vector<Helper> Found;

private:
  void addScope(const DeclContext *Scope);
  void addNames(StringRef Text);
  std::string read(const Decl *D);
  std::string readClassTemplate(const ClassTemplateDecl *Template);

  ASTContext &Ctx;
  llvm::SetVector<const DeclContext *> Scopes;
  llvm::SetVector<const IdentifierInfo *> Names;
  llvm::SmallPtrSet<const Decl *, 32> Seen;
};

} // namespace

/// The names that start with an underscore are the implementation's.
static bool isStandard(const DeclContext *Scope) {
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      if (Space->isStdNamespace() || Space->getName().starts_with("__"))
        return true;
  return false;
}

static const CXXRecordDecl *classOf(QualType T) {
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    return Class;
  const auto *Written = T->getAs<TemplateSpecializationType>();
  const TemplateDecl *Template =
      Written ? Written->getTemplateName().getAsTemplateDecl() : nullptr;
  return Template
             ? dyn_cast_or_null<CXXRecordDecl>(Template->getTemplatedDecl())
             : nullptr;
}

void Search::addScope(const DeclContext *Scope) {
  if (!Scope || isStandard(Scope))
    return;
  const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
  if (!Class) {
    if (Scope->isFileContext() && Scopes.insert(Scope->getPrimaryContext()))
      for (const UsingDirectiveDecl *Using : Scope->using_directives())
        addScope(Using->getNominatedNamespace());
    return;
  }
  Class = Class->getDefinition();
  if (Class && Scopes.insert(Class))
    for (const CXXBaseSpecifier &Base : Class->bases())
      addScope(classOf(Base.getType()));
}

void Search::addScopesAround(const DeclContext *Scope) {
  for (; Scope; Scope = Scope->getParent())
    addScope(Scope);
}

void Search::addNames(StringRef Text) {
  auto IsInName = [](char C) { return isAsciiIdentifierContinue(C); };
  while (!(Text = Text.drop_until(IsInName)).empty()) {
    StringRef Word = Text.take_while(IsInName);
    Text = Text.drop_front(Word.size());
    if (auto Known = Ctx.Idents.find(Word); Known != Ctx.Idents.end())
      Names.insert(Known->second);
  }
}

std::string Search::read(const Decl *D) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PrintingPolicy Policy = Ctx.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  D->print(Out, Policy);
  // A function's own name leads to its overloads only if it uses that again.
  const auto *F = dyn_cast<FunctionDecl>(D);
  auto [Before, After] =
      StringRef(Text).split(F ? F->getNameAsString() + "(" : "{");
  addNames(Before);
  addNames(After);
  return Text;
}

std::string Search::readClassTemplate(const ClassTemplateDecl *Template) {
  SmallVector<ClassTemplatePartialSpecializationDecl *, 4> Partial;
  Template->getPartialSpecializations(Partial);
  SmallVector<const CXXRecordDecl *, 4> Forms(Partial.begin(), Partial.end());
  Forms.push_back(Template->getTemplatedDecl());
  std::string Text;
  for (const CXXRecordDecl *Form : Forms) {
    if (!(Form = Form->getDefinition()))
      continue;
    addScope(Form);
    Text += read(Form);
    for (const CXXMethodDecl *Method : Form->methods())
      if (const FunctionDecl *Body = Method->getDefinition())
        if (Body->isOutOfLine())
          Text += read(Body);
  }
  return Text;
}

void Search::add(const NamedDecl *D) {
  D = D->getUnderlyingDecl();
  if (Found.size() == MaxHelpers || isStandard(D->getDeclContext()) ||
      !Seen.insert(D->getCanonicalDecl()).second)
    return;
  if (const auto *Space = dyn_cast<NamespaceDecl>(D))
    return addScope(Space);
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return addNames(Alias->getUnderlyingType().getAsString());
  if (isa<FieldDecl, VarDecl>(D))
    return addNames(cast<ValueDecl>(D)->getType().getAsString());

  if (const FunctionDecl *F = D->getAsFunction()) {
    if (!F->isTemplated())
      return Found.push_back({F, ""});
    F = F->getDefinition() ? F->getDefinition() : F;
    addScopesAround(F->getDeclContext());
    return Found.push_back({F, read(F)});
  }
  const auto *Class = dyn_cast<CXXRecordDecl>(D);
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
    Found.push_back({D, readClassTemplate(Template)});
    Class = Template->getTemplatedDecl();
  } else if (isa<TemplateDecl>(D)) {
    Found.push_back({D, read(D)});
  }
  // No name leads to a converting constructor but its class's.
  if (Class && (Class = Class->getDefinition())) {
    addScopesAround(Class);
    for (const Decl *Member : Class->decls())
      if (isa<FunctionTemplateDecl>(Member) &&
          isa<CXXConstructorDecl>(Member->getAsFunction()))
        add(cast<NamedDecl>(Member));
  }
}

void Search::step() {
  SmallVector<const NamedDecl *, 32> Next;
  for (const DeclContext *Scope : Scopes)
    for (const IdentifierInfo *Name : Names)
      llvm::append_range(Next, Scope->lookup(Name));
  for (const NamedDecl *D : Next)
    add(D);
}

std::vector<Helper> findHelpers(const FunctionDecl *Pattern,
                                const DeclContext *Associated) {
  Search S(Pattern->getASTContext());
  S.addScopesAround(Associated);
  S.add(Pattern);
  for (unsigned Step = 0; Step < MaxSteps; ++Step)
    S.step();
  return std::move(S.Found);
}

} // namespace tasktrail::plugin
