#include "plugin/ast/Obstacle.h"
#include "plugin/Plan.h"
#include "rules/Names.h"

using namespace clang;

namespace tasktrail::plugin {

std::string Obstacle::reason(const Plan &P, bool CanVouch) const {
  Position At = P.Locate(Where.getRawEncoding());
  std::string Place =
      At.Line ? " (" + At.File + ":" + std::to_string(At.Line) + ")" : "";
  return "the callee " + What + Place + "; 'copies: true' " +
         (CanVouch ? "would" : "cannot") + " override this";
}

bool isInLibrary(const Decl *D) {
  const NamespaceDecl *Space = rules::outermostNamespace(D);
  StringRef Name = Space ? Space->getName() : "";
  return Name == "std" || Name == "__gnu_cxx" || Name == "__tasktrail";
}

bool isInjected(const Decl *D) {
  const NamespaceDecl *Space = rules::outermostNamespace(D);
  return Space && Space->getName() == "__tasktrail";
}

bool movesVisibly(const CXXRecordDecl *Class) {
  if (!Class || !(Class = Class->getDefinition()) ||
      Class->isTriviallyCopyable())
    return false;
  auto IsWritten = [](const CXXMethodDecl *Method) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    return Method->isUserProvided() &&
           (Constructor ? Constructor->isCopyOrMoveConstructor()
                        : isa<CXXDestructorDecl>(Method));
  };
  auto IsVisible = [](QualType T) {
    return movesVisibly(T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  };
  return (!isInLibrary(Class) && llvm::any_of(Class->methods(), IsWritten)) ||
         llvm::any_of(Class->bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        return IsVisible(Base.getType());
                      }) ||
         llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
           return IsVisible(Field->getType());
         });
}

} // namespace tasktrail::plugin
