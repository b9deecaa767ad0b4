// Finds the names in a rules file that miss a function only by their case.
//
// One file cannot tell that a rule matches nothing, which takes `scan`. But a
// rule for `Add`, in a file that uses `add` and declares no `Add`, is a slip.

#ifndef TASKTRAIL_RULES_CASESLIPS_H
#define TASKTRAIL_RULES_CASESLIPS_H

#include "rules/Names.h"
#include "llvm/ADT/StringMap.h"

namespace tasktrail::rules {

class CaseSlips {
public:
  explicit CaseSlips(const RuleSet &Set);

  /// Call for each function that the file uses or defines.
  void note(const clang::FunctionDecl *F);
  /// Call at the end of the file, when all that a name may mean is declared.
  void advise(std::vector<Fault> &Faults) const;

private:
  /// The user's own names, by their last part in lower case.
  llvm::StringMap<llvm::SmallVector<const Name *, 1>> Names;
  std::vector<std::pair<const Name *, const clang::FunctionDecl *>> Suspects;
};

} // namespace tasktrail::rules

#endif
