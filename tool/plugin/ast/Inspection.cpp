// Templates are read as printed text, with their macros expanded, since
// dependent types and expressions come in too many forms to visit.
// Instantiating one on trial is no option: an error there cannot be taken back.

#include "plugin/ast/Inspection.h"
#include "plugin/ast/Helpers.h"
#include "rules/Names.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace tasktrail::plugin {

// Parts of regular expressions.
static const std::string Start = "[^[:alnum:]_.]", End = "[^[:alnum:]_]",
                         Letter = "[[:alpha:]_]", Word = "[[:alnum:]_]+";

static bool has(StringRef Text, const std::string &Expression) {
  return llvm::Regex(Expression).match(Text);
}

static std::string nameOf(const ParmVarDecl *Parameter) {
  return Parameter->getIdentifier() ? Parameter->getName().str() : "#";
}

static std::string objectOf(const ParmVarDecl *Parameter) {
  std::string Name = nameOf(Parameter);
  return "(" + Name + "|(forward<[^()]*>|move)\\(" + Name + "\\))";
}

static std::string typeOf(const ParmVarDecl *Parameter) {
  return llvm::Regex::escape(Parameter->getType()
                                 .getNonPackExpansionType()
                                 .getNonReferenceType()
                                 .getUnqualifiedType()
                                 .getAsString());
}

/// What the callee itself does with the parameter.
static StringRef findOwnUse(std::string Text, const ParmVarDecl *Parameter) {
  // A wrapper has a call operator, so that member may be named.
  for (size_t At; (At = Text.find("operator()")) != std::string::npos;)
    Text[At] = ' ';
  std::string Name = nameOf(Parameter), Type = typeOf(Parameter);
  std::string AnyType =
      "((std::)?(decay|remove_[a-z]+)_t<" + Type + ">|" + Type + ")";
  if (has(Text, Start + objectOf(Parameter) + "(\\.|->)" + Letter) ||
      has(Text, Start + AnyType + "::" + Letter))
    return "the callee uses other members of the callable";
  if (has(Text, "static_assert\\([^;]*sizeof ?\\(?(" + AnyType + "|" + Name +
                    ")" + End))
    return "the callee limits the size of the callable";
  if (has(Text,
          "if constexpr \\([^{]*(is_same|is_base_of|is_empty|requires)[^{]*" +
              Start + "(" + Type + "|" + Name + ")" + End))
    return "the callee depends on the callable's type";
  return "";
}

/// Whether `Template<T &>` would hold a reference.
static bool holdsItsArgument(const NamedDecl *D) {
  const auto *Template = dyn_cast<ClassTemplateDecl>(D);
  const CXXRecordDecl *Class =
      Template ? Template->getTemplatedDecl()->getDefinition() : nullptr;
  return Class && llvm::any_of(Class->fields(), [](const FieldDecl *Field) {
           return Field->getType()
               .getNonReferenceType()
               ->isTemplateTypeParmType();
         });
}

/// Whether \p In, or a helper that it hands \p Parameter to, may keep a
/// reference to it.
static bool keepsReference(const Helper &In, const ParmVarDecl *Parameter,
                           ArrayRef<Helper> Helpers,
                           llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  QualType Declared = Parameter->getType().getNonPackExpansionType();
  if (!Declared->isReferenceType() ||
      !Declared.getNonReferenceType()->isTemplateTypeParmType() ||
      !Seen.insert(Parameter).second)
    return false;
  std::string Name = nameOf(Parameter);
  if (has(In.Text, "\\[&[],][^;]*\\{.*" + Start + Name + End) ||
      has(In.Text, "[[,(=] ?&" + Name + End) ||
      has(In.Text, "(ref|addressof)\\(" + Name + "\\)"))
    return true;
  return llvm::any_of(Helpers, [&](const Helper &Next) {
    StringRef Called = rules::simpleName(Next.Declaration);
    if (Next.Text.empty() || Called.empty() ||
        !StringRef(In.Text).contains(Called))
      return false;
    if (Declared->isRValueReferenceType() && holdsItsArgument(Next.Declaration))
      return has(In.Text, End + Called.str() + "<([^<>;]*, )?" +
                              typeOf(Parameter) + "[,>]");
    const auto *F = dyn_cast<FunctionDecl>(Next.Declaration);
    return F &&
           has(In.Text, End + Called.str() + "[^;]*[(,{:] ?" +
                            objectOf(Parameter) + "[,)}.]") &&
           llvm::any_of(F->parameters(), [&](const ParmVarDecl *Taken) {
             return keepsReference(Next, Taken, Helpers, Seen);
           });
  });
}

static bool limitsSize(const Helper &H) {
  return StringRef(H.Text).contains("static_assert") &&
         has(H.Text,
             "static_assert\\([^;]*(sizeof ?\\([^;()]*\\) <|>=? sizeof)");
}

namespace {

/// All that a class has and its wrapper lacks: members, and an identity.
class Traits {
public:
  explicit Traits(const CXXRecordDecl *Class) { add(Class); }
  bool areUsedBy(const Helper &H) const;

private:
  void add(const CXXRecordDecl *Class);
  bool isClass(QualType T) const;

  SmallVector<const CXXRecordDecl *, 2> Classes;
  /// Expressions that a template's text may match.
  std::vector<std::string> Uses;
};

} // namespace

void Traits::add(const CXXRecordDecl *Class) {
  if (!Class || !(Class = Class->getDefinition()))
    return;
  Classes.push_back(Class->getCanonicalDecl());
  if (Class->getIdentifier())
    Uses.push_back("(is_same|is_base_of|is_convertible|same_as|derived_from|"
                   "convertible_to)(_v)?<([^;{]*" +
                   End + ")?" + Class->getName().str() + End);
  for (const Decl *D : Class->decls()) {
    const auto *Member = dyn_cast<NamedDecl>(D);
    if (!Member || !Member->getIdentifier() || Member->isImplicit() ||
        Member->getAccess() != AS_public)
      continue;
    std::string Name = Member->getName().str() + End;
    if (!isa<TypeDecl>(Member))
      Uses.push_back("(\\.|->|&" + Word + "::)(template )?" + Name);
    if (!Member->isCXXInstanceMember())
      Uses.push_back("([[:alnum:]_]|_t<[^<>]*>)::(template )?" + Name);
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    add(Base.getType()->getAsCXXRecordDecl());
}

bool Traits::isClass(QualType T) const {
  const CXXRecordDecl *Class = T->getPointeeCXXRecordDecl();
  if (!Class)
    Class = T->getAsCXXRecordDecl();
  return Class && llvm::is_contained(Classes, Class->getCanonicalDecl());
}

bool Traits::areUsedBy(const Helper &H) const {
  if (const auto *F = dyn_cast<FunctionDecl>(H.Declaration))
    if (llvm::any_of(F->parameters(), [&](const ParmVarDecl *P) {
          return isClass(P->getType());
        }))
      return true;
  auto IsWrittenForClass = [&](const auto *Specialization) {
    return Specialization->isExplicitSpecialization() &&
           llvm::any_of(Specialization->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &Argument) {
                          return Argument.getKind() == TemplateArgument::Type &&
                                 isClass(Argument.getAsType());
                        });
  };
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(H.Declaration))
    if (llvm::any_of(Template->specializations(), IsWrittenForClass))
      return true;
  if (const auto *Template = dyn_cast<VarTemplateDecl>(H.Declaration))
    if (llvm::any_of(Template->specializations(), IsWrittenForClass))
      return true;
  return !H.Text.empty() && !Uses.empty() && has(H.Text, llvm::join(Uses, "|"));
}

static std::string inspect(const FunctionDecl *Pattern, unsigned Index,
                           bool IsLValue, const CXXRecordDecl *Class) {
  const ParmVarDecl *Parameter =
      Pattern->getParamDecl(std::min(Index, Pattern->getNumParams() - 1));
  QualType Declared = Parameter->getType().getNonPackExpansionType();
  if (Declared->isLValueReferenceType() &&
      !Declared.getNonReferenceType().isConstQualified())
    return "the callee may run or keep the caller's own object";

  std::vector<Helper> Helpers =
      findHelpers(Pattern, Class ? Class->getDeclContext() : nullptr);
  if (Helpers.empty())
    return "";
  const Helper &Callee = Helpers.front();
  if (StringRef Use = findOwnUse(Callee.Text, Parameter); !Use.empty())
    return Use.str();
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  if (IsLValue && keepsReference(Callee, Parameter, Helpers, Seen))
    return "the callee may keep a reference to the caller's object";

  Traits OfClass(Class);
  for (const Helper &H : Helpers) {
    StringRef Why = limitsSize(H) ? "may limit the callable's size"
                    : OfClass.areUsedBy(H)
                        ? "may depend on the callable's class"
                        : "";
    if (!Why.empty())
      return "'" + rules::ruleName(H.Declaration) + "' " + Why.str();
  }
  return "";
}

std::string Inspector::findObstacle(const FunctionDecl *Callee, unsigned Index,
                                    bool IsLValue) {
  const FunctionDecl *Pattern = Callee->getTemplateInstantiationPattern();
  const CXXRecordDecl *Class = Callee->getParamDecl(Index)
                                   ->getType()
                                   .getNonReferenceType()
                                   ->getAsCXXRecordDecl();
  if (Class && Class->isLambda())
    Class = nullptr;
  auto [Answer, IsNew] = Answers.try_emplace({Pattern, Index, IsLValue, Class});
  if (IsNew)
    Answer->second = inspect(Pattern, Index, IsLValue, Class);
  return Answer->second;
}

} // namespace tasktrail::plugin
