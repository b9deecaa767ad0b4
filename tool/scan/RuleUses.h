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
  /// The sections in which a rule names \p F.
  std::set<Section> coverageOf(const clang::FunctionDecl *F);
  /// Call it last: annotations add rules, and faults, as they are met.
  void noteFaults();

private:
  RuleUse &useOf(const rules::Rule &R);
  llvm::ArrayRef<rules::Match> matches(const clang::FunctionDecl *F);
  void checkValues(const rules::Match &M);

  RuleReport &Report;
  rules::RuleSet Set;
  rules::Matcher Matcher{Set};
  /// The names in the user's own rules file.
  std::vector<std::pair<const rules::Target *, NameUse *>> Names;
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<rules::Match, 1>> Cache;
};

} // namespace tasktrail::scan

#endif
