// Finds values that are taken as text, but look as if they were not meant to
// be.

#ifndef TASKTRAIL_RULES_LITERALS_H
#define TASKTRAIL_RULES_LITERALS_H

#include "rules/Matcher.h"

namespace tasktrail::rules {

/// Adds advice for each unquoted literal of the rule that spells a parameter of
/// \p F, or a variable that \p F can see.
void adviseOnLiterals(const clang::FunctionDecl *F, const Match &M,
                      std::vector<Fault> &Faults);

} // namespace tasktrail::rules

#endif
