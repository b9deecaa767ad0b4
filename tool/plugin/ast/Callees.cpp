#include "plugin/ast/Callees.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace tasktrail::plugin {

static void addTag(Decl *D, unsigned Index) {
  D->addAttr(OMPAssumeAttr::CreateImplicit(D->getASTContext(),
                                           (TagPrefix + Twine(Index)).str()));
}

unsigned CalleeTable::add(Entry New) {
  unsigned Index = size();
  const FunctionDecl *F = New.Function;
  Entries.push_back(std::move(New));
  P.Callees.emplace_back();
  if (!F)
    return Index;

  // A call refers to one particular redeclaration. Later ones inherit.
  for (FunctionDecl *Redeclaration : F->redecls()) {
    addTag(Redeclaration, Index);
    if (!Redeclaration->hasAttr<ErrorAttr>())
      Redeclaration->addAttr(
          ErrorAttr::CreateImplicit(F->getASTContext(), WarningText,
                                    SourceRange(), ErrorAttr::GNU_warning));
  }
  Indices[F] = Index;
  return Index;
}

std::optional<unsigned> CalleeTable::tag(const FunctionDecl *F) {
  F = F->getCanonicalDecl();
  if (auto Known = Indices.find(F); Known != Indices.end())
    return Known->second;
  // Matching may load declarations, and so come back here.
  Indices[F] = std::nullopt;
  Slips.note(F);
  auto Matches = Rules.match(F);
  bool Suspends = F->getASTContext().getLangOpts().Coroutines &&
                  isa<CXXMethodDecl>(F) && !F->isTemplated() &&
                  rules::simpleName(F) == AwaitSuspend;
  if (Matches.empty() && !Suspends)
    return std::nullopt;
  return add({F, std::move(Matches)});
}

unsigned CalleeTable::tagAlways(const FunctionDecl *F) {
  std::optional<unsigned> Index = tag(F);
  return Index ? *Index : add({F->getCanonicalDecl(), {}});
}

unsigned CalleeTable::tagAs(const FunctionDecl *F, rules::Match M) {
  return add({F, {M}});
}

unsigned CalleeTable::addUntagged(rules::Match M) {
  unsigned Index = add({nullptr, {M}});
  Entries.back().Function = M.Named;
  return Index;
}

unsigned CalleeTable::tagRegion(CapturedDecl *Region) {
  if (std::optional<unsigned> Known = Indices.lookup(Region))
    return *Known;
  unsigned Index = add({nullptr, {}});
  addTag(Region, Index);
  Indices[Region] = Index;
  return Index;
}

} // namespace tasktrail::plugin
