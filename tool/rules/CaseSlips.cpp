#include "rules/CaseSlips.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace tasktrail::rules {

CaseSlips::CaseSlips(const RuleSet &Set) {
  for (const Target &T : Set.Targets)
    if (!T.Of->isPreset())
      Names[StringRef(T.Function.Parts.back().Pattern).lower()].push_back(
          &T.Function);
}

void CaseSlips::note(const FunctionDecl *F) {
  if (Names.empty())
    return;
  if (auto Entry = Names.find(simpleName(F).lower()); Entry != Names.end())
    for (const Name *N : Entry->second)
      Suspects.emplace_back(N, F);
}

/// A program's `Sleep` may well wrap the C library's `sleep`, and be declared
/// in only some of the files that call that.
static bool isSystemGlobal(const FunctionDecl *F) {
  return F->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         F->getASTContext().getSourceManager().isInSystemHeader(
             F->getLocation());
}

/// What \p N was meant for: \p F, or the class that it constructs. Else null.
static const NamedDecl *findMeant(const Name &N, const FunctionDecl *F) {
  if (isSystemGlobal(F))
    return nullptr;
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(F))
    if (const CXXRecordDecl *Class = cast<CXXMethodDecl>(F)->getParent();
        isNamedButForCase(Class, N.Parts))
      return Class;
  return isNamedButForCase(F, N.Parts) ? F : nullptr;
}

void CaseSlips::advise(std::vector<Fault> &Faults) const {
  for (auto [N, F] : Suspects)
    if (const NamedDecl *Meant = findMeant(*N, F))
      Faults.push_back(
          {N->Where,
           "'" + N->Text +
               "' matches no function in this file; did you mean '" +
               ruleName(Meant) + "'?",
           /*IsAdvice=*/true});
}

} // namespace tasktrail::rules
