#include "plugin/ast/MapTypes.h"
#include "plugin/ast/Initializers.h"
#include "rules/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

bool isCalled(const CXXRecordDecl *Class, StringRef Word) {
  return Class && simpleName(Class).contains_insensitive(Word);
}

bool isIterator(QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  return isCalled(Class, "iterator") || hasMember(Class, "iterator_category");
}

static bool isStandard(const CXXRecordDecl *Class) {
  const NamespaceDecl *Space = Class ? outermostNamespace(Class) : nullptr;
  return Space && Space->isStdNamespace();
}

QualType fieldType(QualType Owner, StringRef Name) {
  if (Owner.isNull())
    return {};
  const CXXRecordDecl *Class =
      Owner.getNonReferenceType()->getAsCXXRecordDecl();
  if (const auto *Field = findMembers(Class, Name).find_first<FieldDecl>())
    return Field->getType().getNonReferenceType();
  // To instantiate a class sooner than the program does could break that.
  const auto *Pair = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (Pair && isStandard(Pair) && simpleName(Pair) == "pair")
    return Pair->getTemplateArgs()[Name == "second"]
        .getAsType()
        .getNonReferenceType();
  return {};
}

bool areSame(QualType A, QualType B) {
  return !A.isNull() && !B.isNull() &&
         A.getCanonicalType().getUnqualifiedType() ==
             B.getCanonicalType().getUnqualifiedType();
}

MapType::MapType(const CXXRecordDecl *Class)
    : Class(Class), Key(memberType(Class, "key_type")),
      Element(memberType(Class, "value_type")) {
  if (const TypedefNameDecl *Mapped = findAlias(Class, "mapped_type"))
    Owner = cast<CXXRecordDecl>(Mapped->getDeclContext());
  // A library's maps and sets may have their methods in one base class.
  HasPairs = Owner || (!areSame(Key, Element) &&
                       (hasMember(Class, "operator[]") ||
                        areSame(Key, fieldType(Element, "first"))));
}

const CXXRecordDecl *MapType::inner() const {
  QualType Mapped = memberType(Class, "mapped_type");
  if (Mapped.isNull() && HasPairs)
    Mapped = fieldType(Element, "second");
  const CXXRecordDecl *Inner =
      Mapped.isNull() ? nullptr : Mapped->getAsCXXRecordDecl();
  return hasMember(classOrTemplate(Inner), "mapped_type") ? Inner : nullptr;
}

bool MapType::iteratesKeys() const {
  return areSame(Key, HasPairs ? fieldType(Element, "first") : Element);
}

bool MapType::keepsAddresses() const {
  const CXXRecordDecl *Base = Owner ? Owner : Class;
  return isCalled(Class, "node") ||
         (isStandard(Base) && !isCalled(Base, "flat") &&
          !isCalled(Base, "vector"));
}

bool MapType::looksUpUnseen() const {
  auto IsStandard = [&](StringRef Name) {
    QualType Function = memberType(Class, Name);
    return Function.isNull() || isStandard(Function->getAsCXXRecordDecl());
  };
  // The user may specialize std::less or std::hash for an enum or a class.
  return isStandard(Class) && !Key.isNull() &&
         (Key->isBuiltinType() || isPlainText(Key)) &&
         llvm::all_of(ArrayRef<StringRef>{"key_compare", "hasher", "key_equal"},
                      IsStandard);
}

bool isPlainText(QualType T) {
  T = T.getNonReferenceType();
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    return isStandard(Class) && simpleName(Class).starts_with("basic_string");
  return (T->isPointerType() || T->isArrayType()) &&
         T->getPointeeOrArrayElementType()->isAnyCharacterType();
}

bool isText(QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  return isPlainText(T) ||
         (hasMember(Class, "data") && hasMember(Class, "size"));
}

/// Whether a field or a base is given the constructor's argument as it is, and
/// nothing else is done.
static bool onlyStores(const CXXConstructorDecl *Constructor) {
  const auto *Definition =
      cast_or_null<CXXConstructorDecl>(Constructor->getDefinition());
  return Definition && Definition->hasTrivialBody() &&
         llvm::any_of(Definition->inits(), [&](const CXXCtorInitializer *Each) {
           return storedParameter(Each) == Definition->getParamDecl(0) &&
                  (isPlainText(Each->getInit()->getType()) ||
                   Each->isDelegatingInitializer());
         });
}

bool holdsTextAsGiven(QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  if (!Class || Class->getASTContext().getSourceManager().isInSystemHeader(
                    Class->getLocation()))
    return true;
  return llvm::all_of(Class->decls(), [](const Decl *Member) {
    const auto *Constructor =
        dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
    return !Constructor || !Constructor->getNumParams() ||
           Constructor->getMinRequiredArguments() > 1 ||
           Constructor->isCopyOrMoveConstructor() || Constructor->isDeleted() ||
           onlyStores(Constructor);
  });
}

} // namespace tasktrail::plugin
