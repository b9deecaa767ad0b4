// The functions that rules have matched in this file. Plan.h explains the tags.

#ifndef TASKTRAIL_PLUGIN_AST_CALLEES_H
#define TASKTRAIL_PLUGIN_AST_CALLEES_H

#include "plugin/Plan.h"
#include "rules/CaseSlips.h"
#include "rules/Matcher.h"

namespace tasktrail::plugin {

class CalleeTable {
public:
  explicit CalleeTable(Plan &P) : P(P), Rules(P.Rules), Slips(P.Rules) {}

  /// Tags \p F if a rule matches it, and returns its index.
  std::optional<unsigned> tag(const clang::FunctionDecl *F);
  /// Tags \p F regardless, so that the IR side can find calls to it.
  unsigned tagAlways(const clang::FunctionDecl *F);
  /// Tags a function of the plugin's own, which no name can match.
  unsigned tagAs(const clang::FunctionDecl *F, rules::Match M);
  /// Has \p M planned for its function, but tags no call with the result.
  unsigned addUntagged(rules::Match M);
  /// Tags the function that an OpenMP region will be outlined to.
  unsigned tagRegion(clang::CapturedDecl *Region);

  unsigned size() const { return Entries.size(); }
  /// Null for a region.
  const clang::FunctionDecl *function(unsigned Index) const {
    return Entries[Index].Function;
  }
  llvm::ArrayRef<rules::Match> matches(unsigned Index) const {
    return Entries[Index].Matches;
  }
  rules::Matcher &matcher() { return Rules; }
  const rules::CaseSlips &caseSlips() const { return Slips; }
  Plan &plan() { return P; }

private:
  struct Entry {
    const clang::FunctionDecl *Function;
    llvm::SmallVector<rules::Match, 1> Matches;
  };
  unsigned add(Entry New);

  Plan &P;
  rules::Matcher Rules;
  rules::CaseSlips Slips;
  /// Parallel to Plan::Callees.
  std::deque<Entry> Entries;
  llvm::DenseMap<const clang::Decl *, std::optional<unsigned>> Indices;
};

} // namespace tasktrail::plugin

#endif
