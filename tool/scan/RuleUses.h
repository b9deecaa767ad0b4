// Tries the rules on the functions and calls of one file.

#ifndef TASKTRAIL_SCAN_RULEUSES_H
#define TASKTRAIL_SCAN_RULEUSES_H

#include "rules/Matcher.h"
#include "scan/Library.h"
#include "scan/RuleReport.h"

namespace tasktrail::scan {

class RuleUses {
public:
  RuleUses(const std::optional<std::string> &RulesFile, RuleReport &Report);

  void noteDeclaration(const clang::FunctionDecl *F);
  /// \p Where is called only if this turns out to be a site.
  void noteDefinition(const clang::FunctionDecl *F,
                      llvm::function_ref<Location()> Where);
  void noteCall(const clang::FunctionDecl *Callee, bool IsInOwnCode,
                llvm::function_ref<Location()> Where);
  /// \p D is a variable, a member or what may be an accessor.
  void noteStore(const clang::NamedDecl *D);
  /// Counts a site for each rule that has any of \p Names, which all stand for
  /// one thing. Returns whether there is such a rule.
  bool noteStoreSite(llvm::ArrayRef<const clang::NamedDecl *> Names,
                     rules::StoreForm Form,
                     llvm::function_ref<Location()> Where);
  bool namesStore(const clang::NamedDecl *D, rules::StoreForm Form) {
    return !Matcher.matchStore(D, Form).empty();
  }
  std::set<std::string> registryNames() const;
  /// The sections in which a rule names \p F.
  std::set<Section> coverageOf(const clang::FunctionDecl *F);
  /// Call it last: annotations add rules, and faults, as they are met.
  void noteFaults();

private:
  RuleUse &useOf(const rules::Rule &R);
  llvm::ArrayRef<rules::Match> matches(const clang::FunctionDecl *F);
  void checkValues(const rules::Match &M);
  void checkGlobal(const rules::Rule &R, const rules::Value &V,
                   clang::ASTContext &Ctx);

  RuleReport &Report;
  rules::RuleSet Set;
  rules::Matcher Matcher{Set};
  /// The names in the user's own rules file.
  std::vector<std::pair<const rules::Target *, NameUse *>> Names, StoreNames;
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<rules::Match, 1>> Cache;
};

} // namespace tasktrail::scan

#endif
